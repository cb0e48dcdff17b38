package io.catchment.jobs.input.postgres;

import com.google.errorprone.annotations.FormatMethod;
import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.postgres.Capture.Field;
import io.catchment.jobs.input.postgres.Catalog.Attribute;
import io.catchment.jobs.input.postgres.Catalog.Definition;
import io.catchment.jobs.jdbc.PostgresColumns;
import io.catchment.schemas.pipeline.ColumnDeclaration;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.PhysicalTable;
import io.catchment.schemas.pipeline.Place;
import io.catchment.schemas.pipeline.PostgresConnector;
import io.catchment.schemas.plan.TablePlan;
import io.catchment.schemas.types.Column;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the declared tables on one of an input's servers, and refuses those whose changes it cannot
 * follow.
 */
record Selection(Input input, PostgresConnector server, List<TablePlan> tables)
    implements Serializable {

  Selection {
    tables = List.copyOf(tables);
  }

  /** How many servers the input has. */
  int servers() {
    return ((PostgresConnector) input.connector()).hosts().size();
  }

  /** Names the host only where that is part of an origin. Else the state outlives a new host. */
  String channel() {
    return servers() > 1 || input.source().contains("{host}")
        ? server.serverName()
        : server.database();
  }

  Arrival.CaughtUp caughtUp() {
    return servers() == 1
        ? new Arrival.CaughtUp()
        : new Arrival.CaughtUp(server.serverName(), servers());
  }

  Place place() {
    Place place = input.place();
    return servers() == 1
        ? place
        : new Place(
            place.file(), place.line(), place.subject() + ", host \"" + server.serverName() + '"');
  }

  @FormatMethod
  Mistake mistake(String format, @Nullable Object... arguments) {
    return place().mistake(format.formatted(arguments));
  }

  /** Every physical table that feeds a declared one. Throws if one of those has none. */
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
    return wantedOf(relations, catalog);
  }

  /** A partition is read with its table, also where a glob matches both. */
  List<Relation> wantedOf(List<Relation> relations, Catalog catalog) throws SQLException {
    Map<Long, Long> parents = catalog.parents();
    Map<Long, Relation> wanted = new LinkedHashMap<>();
    relations.stream().filter(r -> !fedBy(r).isEmpty()).forEach(r -> wanted.put(r.oid(), r));
    List<Relation> roots = new ArrayList<>();
    for (Relation relation : wanted.values()) {
      Relation root = relation;
      for (Long up = parents.get(relation.oid()); up != null; up = parents.get(up)) {
        root = wanted.getOrDefault(up, root);
      }
      if (root.equals(relation)) {
        roots.add(relation);
      } else if (!fedBy(root).containsAll(fedBy(relation))) {
        throw mistake(
            "%s is a partition of %s, and one input cannot read both. Read it through a second"
                + " input.",
            relation, root);
      }
    }
    return roots;
  }

  List<Captured> captures(Catalog catalog) throws SQLException {
    List<Captured> captures = new ArrayList<>();
    for (Relation relation : relations(catalog)) {
      captures.add(capture(relation, catalog));
    }
    return captures;
  }

  Captured capture(Relation relation, Catalog catalog) throws SQLException {
    Definition definition = catalog.define(relation);
    checkLogged(relation, definition.logged());
    definition.partitions().forEach(p -> checkLogged(p.relation(), p.logged()));
    Map<String, Field> fields = new LinkedHashMap<>();
    List<List<String>> indexes = new ArrayList<>();
    for (TablePlan table : fedBy(relation)) {
      List<String> key = new ArrayList<>();
      for (Column column : table.decoded()) {
        Attribute attribute = attribute(relation, definition, feed(table).fieldOf(column.name()));
        SqlType type = catalog.type(attribute.type(), attribute.modifier());
        boolean inKey = table.table().key().contains(column.name());
        if (attribute.generated()) {
          throw generated(relation, attribute, catalog, inKey);
        }
        checkReadable(relation, attribute, type.form(), column);

        if (inKey) {
          key.add(attribute.name());
        }
        boolean identifies = inKey || table.table().key().isEmpty();
        fields.merge(
            attribute.name(),
            new Field(
                attribute.name(), attribute.number(), type, List.of(column.type()), identifies),
            Selection::both);
      }
      indexes.add(new Keys(this, relation, definition).check(key, table));
    }
    // If it feeds a bag, that is the shortest, and it is read as a bag for all.
    List<String> index = Collections.min(indexes, Comparator.comparing(List::size));
    List<Integer> order = index.stream().map(List.copyOf(fields.keySet())::indexOf).toList();
    List<Field> read = List.copyOf(fields.values());
    Stream<Part> parts =
        definition.partitioned()
            ? definition.partitions().stream().map(Catalog.Partition::part)
            : Stream.of(Part.whole(relation));
    return new Captured(
        relation, read, parts.map(part -> new Capture(relation, part, read, order)).toList());
  }

  private List<TablePlan> fedBy(Relation relation) {
    return tables.stream().filter(table -> feeds(relation, table)).toList();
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
    return new Field(a.name(), a.number(), a.type(), declared, a.key() || b.key());
  }

  private void checkLogged(Relation relation, boolean logged) {
    if (!logged) {
      throw mistake(
          "table %s is not logged, so its changes cannot be read. Run: ALTER TABLE %s SET LOGGED;",
          relation, relation.sql());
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

  private Mistake generated(Relation relation, Attribute attribute, Catalog catalog, boolean inKey)
      throws SQLException {
    ColumnDeclaration declaration =
        new PostgresColumns(catalog.session().jdbc())
            .of(relation.schema(), relation.name())
            .get(attribute.name());
    return mistake(
        "column \"%s\" of %s is generated, and the log leaves it out. %s",
        attribute.name(),
        relation,
        inKey || declaration == null
            ? "Use the columns that it is computed from, or poll the table with \"type: jdbc\"."
            : "Declare it as: " + declaration);
  }

  private void checkReadable(Relation relation, Attribute attribute, Form form, Column declared) {
    String column = "column \"%s\" of %s".formatted(attribute.name(), relation);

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
}
