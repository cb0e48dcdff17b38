package io.catchment.jobs.input.mysql;

import io.debezium.connector.mysql.antlr.MySqlAntlrDdlParser;
import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.debezium.relational.TableEditor;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables;
import java.sql.Types;
import java.util.List;

/** Follows a table's columns through an ALTER TABLE, with Debezium's parser. */
final class Alteration {
  private static final TableId ALTERED = new TableId("catchment", null, "altered");

  /** A type that no statement can give, and so marks the columns that it left alone. */
  private static final String UNTOUCHED = "UNTOUCHED";

  private Alteration() {}

  /** Throws a {@link Gap} unless the clauses are known to leave the values in use as they are. */
  static Capture apply(String clauses, Capture table) {
    if (clauses.isBlank()) {
      return table;
    }
    Table altered = parse(clauses, table.columns());
    for (Field field : table.fields()) {
      Column column = altered.columnWithName(field.name());
      if (column == null
          || !column.name().equals(field.name())
          || !UNTOUCHED.equals(column.typeName())) {
        throw new Gap("its column \"" + field.name() + "\" was altered");
      }
    }
    return table.withColumns(List.copyOf(altered.retrieveColumnNames()));
  }

  private static Table parse(String clauses, List<String> columns) {
    TableEditor before = Table.editor().tableId(ALTERED);
    for (String name : columns) {
      before.addColumn(Column.editor().name(name).type(UNTOUCHED).jdbcType(Types.OTHER).create());
    }
    var tables = new Tables();
    tables.overwriteTable(before.create());
    try {
      new MySqlAntlrDdlParser().parse("ALTER TABLE catchment.altered " + clauses, tables);
    } catch (RuntimeException e) { // its grammar is older than the servers
      throw new Gap("it was altered by a statement that cannot be followed");
    }
    return tables.forTable(ALTERED);
  }
}
