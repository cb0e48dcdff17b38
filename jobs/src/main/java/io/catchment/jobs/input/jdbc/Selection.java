package io.catchment.jobs.input.jdbc;

import io.catchment.jobs.input.jdbc.Database.Relation;
import io.catchment.jobs.input.monitor.Shape;
import io.catchment.jobs.jdbc.Drivers;
import io.catchment.jobs.jdbc.Product;
import io.catchment.schemas.pipeline.Glob;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.JdbcConnector;
import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.PhysicalTable;
import io.catchment.schemas.plan.TablePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.Column;
import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Which relations and columns of its database an input reads. */
record Selection(Input input, JdbcConnector server, List<TablePlan> tables)
    implements Serializable {
  private static final String ANCESTORS =
      """
      WITH RECURSIVE up(oid) AS (
        SELECT inhparent FROM pg_inherits WHERE inhrelid = ?::regclass
        UNION SELECT inhparent FROM pg_inherits JOIN up ON inhrelid = up.oid)
      SELECT nspname || '.' || relname
      FROM up JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace
      """;

  /** Opens a transaction in which each scan sees the same moment. */
  List<Scan> begin(Database database) throws SQLException, InterruptedException {
    Map<Relation, TablePlan> matched = match(database);
    while (true) {
      database.begin(List.copyOf(matched.keySet()));
      Map<Relation, TablePlan> now = match(database);
      if (now.keySet().equals(matched.keySet())) {
        break;
      }
      database.end();
      matched = now;
    }
    List<Scan> scans = new ArrayList<>();
    for (Map.Entry<Relation, TablePlan> match : matched.entrySet()) {
      scans.add(scan(database, match.getKey(), match.getValue()));
    }
    return scans;
  }

  /** Refuses a table that no relation feeds. */
  void checkAllAreFed(Database database) throws SQLException {
    Collection<TablePlan> fed = match(database).values();
    for (TablePlan table : tables) {
      if (!fed.contains(table)) {
        String wanted = feed(table).physical().text();
        List<String> names =
            database.relations().stream()
                .map(Relation::physical)
                .map(physical -> wanted.contains(".") ? qualified(physical) : physical.table())
                .toList();
        throw mistake(
            "the database has no table \"%s\". %s".formatted(wanted, Names.suggest(wanted, names)));
      }
    }
  }

  /** The origins among {@code known} that are not there now. */
  List<Shape> vanished(Collection<Row> known, List<Scan> scans) {
    Set<Row> gone = new TreeSet<>(known);
    scans.forEach(scan -> gone.remove(scan.shape().origin()));
    return tables.stream().flatMap(table -> Shape.among(gone, table).stream()).toList();
  }

  Map<Relation, TablePlan> match(Database database) throws SQLException {
    Map<Relation, TablePlan> matched = new LinkedHashMap<>();
    for (Relation relation : database.relations()) {
      for (TablePlan table : tables) {
        Glob glob = feed(table).physical();
        // Some servers list the tables of all their databases, which a bare name does not mean.
        boolean within =
            glob.text().contains(".")
                || database.name().isEmpty()
                || database.name().equals(relation.physical().database());
        TablePlan other =
            within && glob.matches(relation.physical()) ? matched.put(relation, table) : null;
        if (other != null) {
          throw mistake(
              "%s would feed both \"%s\" and \"%s\". Narrow the globs, or give one of them an input of its own."
                  .formatted(relation.physical(), other.name(), table.name()));
        }
      }
    }
    if (database.product() == Product.POSTGRESQL) {
      leaveOutPartitions(database, matched);
    }
    return matched;
  }

  /** A parent's rows include those of its partitions, which must not count twice. */
  private static void leaveOutPartitions(Database database, Map<Relation, TablePlan> matched)
      throws SQLException {
    Map<String, TablePlan> byName = new HashMap<>();
    matched.forEach((relation, table) -> byName.put(qualified(relation.physical()), table));
    for (Map.Entry<Relation, TablePlan> match : Map.copyOf(matched).entrySet()) {
      if (Collections.frequency(byName.values(), match.getValue()) > 1
          && database.texts(ANCESTORS, match.getKey().sql()).stream()
              .map(byName::get)
              .anyMatch(match.getValue()::equals)) {
        matched.remove(match.getKey());
      }
    }
  }

  private Scan scan(Database database, Relation relation, TablePlan table) throws SQLException {
    try (Statement statement = database.jdbc().createStatement();
        ResultSet none =
            statement.executeQuery("SELECT * FROM " + relation.sql() + " WHERE 1 = 0")) {
      ResultSetMetaData columns = none.getMetaData();
      List<String> names = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        names.add(columns.getColumnLabel(i));
      }
      List<Field> fields = new ArrayList<>();
      for (Column column : table.decoded()) {
        String name = find(feed(table).fieldOf(column.name()), names, relation);
        int position = names.indexOf(name) + 1;
        Field field =
            new Field(
                name,
                database.quote(name),
                database.product(),
                columns.getColumnType(position),
                columns.getColumnTypeName(position),
                column.type().kind());
        if (!field.fits()) {
          throw mistake(
              "column \"%s\" of %s has the type %s, which cannot be read as %s. Declare another type, or cast it in a view of the database."
                  .formatted(name, relation.physical(), field.typeName(), column.type()));
        }
        fields.add(field);
      }
      return new Scan(relation, table, fields);
    }
  }

  private String find(String wanted, List<String> names, Relation relation) {
    return names.contains(wanted)
        ? wanted
        : Names.find(wanted, names)
            .orElseThrow(
                () ->
                    mistake(
                        "%s has no column \"%s\". %s"
                            .formatted(relation.physical(), wanted, Names.suggest(wanted, names))));
  }

  Mistake mistake(String problem) {
    return input.place().mistake(problem);
  }

  /** What the driver said, which may quote the URL, without any secret. */
  String describe(SQLException failure) {
    return Drivers.reason(failure, server.secrets());
  }

  private Input.Feed feed(TablePlan table) {
    return input.feed(table.name()).orElseThrow();
  }

  private static String qualified(PhysicalTable physical) {
    return (physical.schema() != null ? physical.schema() : physical.database())
        + "."
        + physical.table();
  }
}
