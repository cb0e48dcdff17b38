package io.catchment.jobs.input.mysql;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.FormatMethod;
import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Bundle;
import io.catchment.jobs.input.Channel;
import io.catchment.jobs.input.mysql.Catalog.Definition;
import io.catchment.jobs.jdbc.Cascade;
import io.catchment.schemas.pipeline.Host;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.MySqlConnector;
import io.catchment.schemas.pipeline.PhysicalTable;
import io.catchment.schemas.plan.TablePlan;
import io.catchment.schemas.types.Column;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the declared tables on one host, and refuses those whose changes it cannot follow. */
record Selection(Input input, MySqlConnector server, Host host, List<TablePlan> tables)
    implements Serializable {

  Selection {
    tables = List.copyOf(tables);
  }

  @FormatMethod
  String say(String format, @Nullable Object... arguments) {
    return input.place().say(host.label() + ": " + format.formatted(arguments));
  }

  @FormatMethod
  Mistake mistake(String format, @Nullable Object... arguments) {
    return new Mistake(say(format, arguments));
  }

  String splitId() {
    return server.hasSeveralHosts() ? host.label() : "";
  }

  Channel channel() {
    return new Channel(Channel.Kind.BINARY_LOG, host.label(), 0);
  }

  Bundle bundle() {
    return new Bundle(channel());
  }

  Arrival.Resync resync(TableName name, boolean ends) {
    return new Arrival.Resync(channel(), name.physical(), ends);
  }

  /** The name or glob of a declared table, as the pipeline has it. */
  PhysicalTable sought(TablePlan table) {
    String text = feed(table).physical().text();
    int dot = text.lastIndexOf('.');
    return new PhysicalTable(
        dot < 0 ? server.database() : text.substring(0, dot), null, text.substring(dot + 1));
  }

  boolean namesExactly(TableName name) {
    return tables.stream()
        .anyMatch(table -> feed(table).physical().isPlain() && feeds(name, table));
  }

  Input.Feed feed(TablePlan table) {
    return input.feed(table.name()).orElseThrow();
  }

  boolean wants(TableName name) {
    return tables.stream().anyMatch(table -> feeds(name, table));
  }

  boolean feeds(TableName name, TablePlan table) {
    String database = server.database();
    boolean inScope =
        database == null
            || feed(table).physical().text().contains(".")
            || database.equalsIgnoreCase(name.database());
    return inScope && matches(name, table) && !Catalog.SYSTEM_DATABASES.contains(name.database());
  }

  private boolean matches(TableName name, TablePlan table) {
    return feed(table).physical().matches(name.physical());
  }

  /**
   * How the table is to be read; null if it is not there. It then cannot be altered until the
   * session's transaction ends.
   *
   * @throws Unfit if it cannot be followed
   */
  @Nullable Capture inspect(TableName name, Catalog catalog) throws SQLException {
    try {
      return switch (catalog.access(name)) {
        case GRANTED -> capture(name, catalog);
        case DENIED -> throw new Unfit("%s", Preflight.denial(catalog.session(), name));
        case MISSING -> null;
      };
    } catch (SQLException e) {
      throw catalog.blame(name, e);
    }
  }

  /** As {@link #inspect}, in a transaction of its own. */
  @Nullable Capture peek(TableName name, Catalog catalog) throws SQLException {
    catalog.session().begin();
    try {
      return inspect(name, catalog);
    } finally {
      catalog.session().commit();
    }
  }

  private Capture capture(TableName name, Catalog catalog) throws SQLException {
    Definition definition = catalog.define(name);
    var columns = new Columns(name, definition);
    checkKind(name, definition);
    Set<Field> fields = new LinkedHashSet<>();
    Set<String> keyFields = new LinkedHashSet<>();
    List<String> indexes = new ArrayList<>();
    Field chunkField = null;
    boolean bag = false;
    for (TablePlan table : tables.stream().filter(t -> matches(name, t)).toList()) {
      checkFeeds(name, table);
      List<String> key = new ArrayList<>();
      for (Column column : table.decoded()) {
        Field field = columns.read(feed(table).fieldOf(column.name()), column.type());
        fields.add(field);
        if (table.table().isBag() || table.table().key().contains(column.name())) {
          key.add(field.name());
        }
      }
      keyFields.addAll(key);
      if (table.table().isBag()) {
        bag = true;
      } else {
        Catalog.Key unique = uniqueWithin(key, name, definition, table);
        indexes.add(unique.name());
        Field first = columns.named(unique.columns().get(0));
        chunkField = unique.sorted() && first.form().boundsChunks() ? first : null;
      }
    }
    var capture =
        new Capture(
            name,
            columns.names(),
            List.copyOf(fields),
            List.copyOf(keyFields),
            List.copyOf(indexes),
            bag ? null : chunkField,
            bag,
            fields.stream().map(Field::name).anyMatch(definition.generated()::contains));
    if (!server.ignoreCascades()) {
      checkNoCascade(capture, catalog);
    }
    return capture;
  }

  Optional<String> cascadeWarning(Capture table, Catalog catalog) throws SQLException {
    return catalog
        .cascade(table)
        .map(
            key ->
                say(
                    "table %s has the foreign key %s. InnoDB does not log the rows that this"
                        + " changes, so they stay as they were. Change them before their parent.",
                    table.name(), key));
  }

  private void checkNoCascade(Capture table, Catalog catalog) throws SQLException {
    Optional<Cascade> key = catalog.cascade(table);
    if (key.isPresent()) {
      throw new Unfit(
          "table %s has the foreign key %s. InnoDB does not log the rows that this changes, so they"
              + " would go stale. Poll the table with \"type: jdbc\"; or, if its rows are always"
              + " changed before their parent, give this input \"cascades: ignore\".",
          table.name(), key.get());
    }
  }

  /** The intake knows only the names under "tables", and would send this table's rows there. */
  private void checkFeeds(TableName name, TablePlan table) {
    if (!feeds(name, table)) {
      throw new Unfit(
          "%s has the name of table \"%s\", but is not in \"database\". Under \"tables\", write"
              + " %s: %s.%s",
          name, table.name(), table.name(), server.database(), feed(table).physical());
    }
  }

  private void checkKind(TableName name, Definition definition) {
    if (!definition.kind().equals("BASE TABLE")) {
      throw new Unfit(
          "%s is of the kind %s, whose changes cannot be read from the log. Name a plain table.",
          name, definition.kind());
    }
    if (!definition.engine().equals("InnoDB")) {
      throw new Unfit(
          "table %s has the engine %s, so its log may differ from its rows. Run: ALTER TABLE %s"
              + " ENGINE = InnoDB;",
          name, definition.engine(), name.sql());
    }
  }

  private Catalog.Key uniqueWithin(
      List<String> key, TableName name, Definition definition, TablePlan table) {
    for (Catalog.Key unique : definition.keys()) {
      if (key.containsAll(unique.columns())) {
        return unique;
      }
    }
    throw new Unfit(
        "the key %s of table \"%s\" is not unique in %s: that needs a primary key, or a unique index"
            + " on NOT NULL columns. %s",
        key,
        table.name(),
        name,
        definition.keys().isEmpty()
            ? "Run: ALTER TABLE %s ADD PRIMARY KEY (%s);"
                .formatted(name.sql(), key.stream().map(Session::quote).collect(joining(", ")))
            : "Declare the key " + definition.keys().get(0).columns() + ".");
  }
}
