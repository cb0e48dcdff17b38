package io.catchment.jobs.input.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.catchment.schemas.types.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is read of one {@link Part} of a table. A row of it is an array of texts, one for each
 * field.
 *
 * @param order the places in {@code fields} of a unique index's columns; none for a bag
 */
record Capture(Relation relation, Part part, List<Field> fields, List<Integer> order) {
  /** Stands for a large value that an update left alone, and the log therefore leaves out. */
  static final String UNCHANGED = "\0unchanged"; // no text in PostgreSQL holds a NUL

  /**
   * @param number the column's in its table, which no later column gets
   * @param declared the column's type in each declared table that it feeds
   * @param key whether it tells rows apart in one of them, as every column of a bag does
   */
  record Field(String name, int number, SqlType type, List<ColumnType> declared, boolean key) {
    Field withType(SqlType other) {
      return new Field(name, number, other, declared, key);
    }
  }

  boolean hasKey() {
    return !order.isEmpty();
  }

  Capture withFields(List<Field> others) {
    return new Capture(relation, part, others, order);
  }

  /**
   * Its rows, for a FROM clause. A partition is read through its table, on which rights are granted
   * once for all partitions. The text ends in a quote, so that Flink CDC uses it as it is.
   *
   * @param bounds a condition that all its rows meet, so that the server passes over other
   *     partitions
   */
  String from(String bounds) {
    return part.isPartition()
        ? "(SELECT %s FROM %s WHERE tableoid = %d AND %s) AS \"partition\""
            .formatted(columns(), relation.sql(), part.partition(), bounds)
        // The log gives the changes of inheriting tables under their own names.
        : "ONLY " + relation.sql();
  }

  /** Selects all rows. */
  String select(String bounds) {
    return "SELECT " + columns() + " FROM " + from(bounds);
  }

  /** Selects one row, given its {@link #placeOf place}. */
  String lookup() {
    return select("true")
        + order.stream()
            .map(i -> Session.quote(fields.get(i).name()) + " = ?")
            .collect(joining(" AND ", " WHERE ", ""));
  }

  /** Flink CDC bounds a chunk by one column. */
  String chunkColumn() {
    return fields.get(order.get(0)).name();
  }

  @Nullable String[] row(ResultSet selected) throws SQLException {
    @Nullable String[] row = new String[fields.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = selected.getString(i + 1);
    }
    return row;
  }

  /** The row's values in the index's columns. */
  List<String> placeOf(@Nullable String[] row) {
    return order.stream().map(i -> requireNonNull(row[i])).toList();
  }

  private String columns() {
    return fields.stream().map(field -> Session.quote(field.name())).collect(joining(", "));
  }
}
