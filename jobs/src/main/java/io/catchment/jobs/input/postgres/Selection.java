package io.catchment.jobs.input.postgres;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.FormatMethod;
import io.catchment.jobs.input.postgres.Capture.Field;
import io.catchment.jobs.input.postgres.Catalog.Attribute;
import io.catchment.jobs.input.postgres.Catalog.Definition;
import io.catchment.jobs.input.postgres.Catalog.UniqueIndex;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.PhysicalTable;
import io.catchment.schemas.pipeline.PostgresConnector;
import io.catchment.schemas.plan.TablePlan;
import io.catchment.schemas.types.Column;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the declared tables in a database, and refuses those whose changes it cannot follow. */
record Selection(Input input, PostgresConnector server, List<TablePlan> tables)
    implements Serializable {

  Selection {
    tables = List.copyOf(tables);
  }

  @FormatMethod
  Mistake mistake(String format, @Nullable Object... arguments) {
    return input.place().mistake(format.formatted(arguments));
  }

  boolean wants(Relation relation) {
    return tables.stream().anyMatch(table -> feeds(relation, table));
  }

  /** Every physical table that feeds a declared one. */
  List<Relation> relations(Catalog catalog) throws SQLException {
    List<Relation> relations = catalog.relations();
    for (TablePlan table : tables) {
      if (relations.stream().noneMatch(relation -> feeds(relation, table))) {
        String wanted = feed(table).physical().text();
        List<String> names =
            relations.stream().map(r -> wanted.contains(".") ? r.toString() : r.name()).toList();
        throw mistake(
            "database \"%s\" has no table \"%s\". %s",
            server.database(), wanted, Names.suggest(wanted, names));
      }
    }
    return relations.stream().filter(this::wants).toList();
  }

  List<Capture> captures(Catalog catalog) throws SQLException {
    List<Capture> captures = new ArrayList<>();
    for (Relation relation : relations(catalog)) {
      captures.add(capture(relation, catalog));
    }
    return captures;
  }

  Capture capture(Relation relation, Catalog catalog) throws SQLException {
    Definition definition = catalog.define(relation);
    checkKind(relation, definition);
    Map<String, Field> fields = new LinkedHashMap<>();
    List<String> order = List.of();
    for (TablePlan table : tables.stream().filter(t -> feeds(relation, t)).toList()) {
      List<String> key = new ArrayList<>();
      for (Column column : table.decoded()) {
        Attribute attribute = attribute(relation, definition, feed(table).fieldOf(column.name()));
        Form form = catalog.form(attribute.type());
        checkReadable(relation, attribute, form, column);
        boolean inKey = table.table().key().contains(column.name());
        if (inKey) {
          key.add(attribute.name());
        }
        var field = new Field(attribute.name(), form, List.of(column.type()), inKey);
        fields.merge(attribute.name(), field, Selection::both);
      }
      order = uniqueWithin(key, relation, definition, table).columns();
      checkIdentity(key, relation, definition, table);
    }
    List<String> names = List.copyOf(fields.keySet());
    return new Capture(
        relation, List.copyOf(fields.values()), order.stream().map(names::indexOf).toList());
  }

  private Input.Feed feed(TablePlan table) {
    return input.feed(table.name()).orElseThrow();
  }

  private boolean feeds(Relation relation, TablePlan table) {
    var physical = new PhysicalTable(server.database(), relation.schema(), relation.name());
    return feed(table).physical().matches(physical);
  }

  private static Field both(Field a, Field b) {
    var declared = Stream.concat(a.declared().stream(), b.declared().stream()).toList();
    return new Field(a.name(), a.form(), declared, a.key() || b.key());
  }

  private void checkKind(Relation relation, Definition definition) {
    if (definition.partitioned()) {
      throw mistake(
          "table %s is partitioned, and the log does not say which of its rows go when a partition"
              + " is truncated. Name its partitions instead, with a glob such as \"%s_*\".",
          relation, relation.name());
    }
    if (!definition.logged()) {
      throw mistake(
          "table %s is unlogged, so its changes cannot be read. Run: ALTER TABLE %s SET LOGGED;",
          relation, relation.sql());
    }
    if (definition.hidesRows()) {
      throw mistake(
          "row security would hide rows of %s from the snapshot. Run: ALTER ROLE %s BYPASSRLS;",
          relation, Session.quote(server.user()));
    }
  }

  private Attribute attribute(Relation relation, Definition definition, String field) {
    List<String> names = definition.attributes().stream().map(Attribute::name).toList();
    String name = names.contains(field) ? field : Names.find(field, names).orElse(null);
    if (name == null) {
      throw mistake(
          "table %s has no column \"%s\". %s", relation, field, Names.suggest(field, names));
    }
    return definition.attributes().get(names.indexOf(name));
  }

  private void checkReadable(Relation relation, Attribute attribute, Form form, Column declared) {
    String column = "column \"%s\" of %s".formatted(attribute.name(), relation);
    if (!attribute.readable()) {
      throw mistake(
          "user \"%s\" may not read %s. Run: GRANT SELECT ON %s TO %s;",
          server.user(), column, relation.sql(), Session.quote(server.user()));
    }
    if (attribute.generated()) {
      throw mistake(
          "%s is generated, and the log leaves it out. Compute it in the view instead.", column);
    }
    if (!form.fits(declared.type())) {
      throw mistake(
          "%s has type %s, which cannot be read as %s. %s",
          column,
          attribute.typeName(),
          declared.type(),
          form.readableAs().isEmpty()
              ? "Its value depends on the server's locale; store it as numeric."
              : "Declare it as " + form.readableAs().get(0) + ".");
    }
  }

  private UniqueIndex uniqueWithin(
      List<String> key, Relation relation, Definition definition, TablePlan table) {
    for (UniqueIndex unique : definition.keys()) {
      if (key.containsAll(unique.columns())) {
        return unique;
      }
    }
    throw mistake(
        "the key %s of table \"%s\" is not unique in %s: that needs a primary key, or a unique"
            + " index on NOT NULL columns, that is not deferrable. %s",
        key,
        table.name(),
        relation,
        definition.keys().isEmpty()
            ? "Run: ALTER TABLE %s ADD PRIMARY KEY (%s);"
                .formatted(relation.sql(), key.stream().map(Session::quote).collect(joining(", ")))
            : "Declare the key " + definition.keys().get(0).columns() + ".");
  }

  private void checkIdentity(
      List<String> key, Relation relation, Definition definition, TablePlan table) {
    if (!definition.fullIdentity()
        && definition.keys().stream()
            .noneMatch(k -> k.identity() && k.columns().containsAll(key))) {
      throw mistake(
          "the key %s of table \"%s\" is not in the replica identity of %s, so deletes and key"
              + " changes could not be followed. Declare the primary key as its key, or run:"
              + " ALTER TABLE %s REPLICA IDENTITY FULL;",
          key, table.name(), relation, relation.sql());
    }
  }
}
