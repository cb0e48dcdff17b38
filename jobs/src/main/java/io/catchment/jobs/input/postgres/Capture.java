package io.catchment.jobs.input.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.catchment.schemas.types.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is read of one physical table. A row of it is an array of texts, one for each field.
 *
 * @param order the places in {@code fields} of a unique index's columns
 */
record Capture(Relation relation, List<Field> fields, List<Integer> order) {
  /** Stands for a large value that an update left alone, and the log therefore leaves out. */
  static final String UNCHANGED = "\0unchanged"; // no text in PostgreSQL holds a NUL

  /**
   * @param declared the column's type in each declared table that it feeds
   * @param key whether it is in the key of one of them
   */
  record Field(String name, Form form, List<ColumnType> declared, boolean key) {
    Field withForm(Form other) {
      return new Field(name, other, declared, key);
    }
  }

  /** Selects all rows. */
  String select() {
    return "SELECT %s FROM ONLY %s"
        .formatted(
            fields.stream().map(field -> Session.quote(field.name())).collect(joining(", ")),
            relation.sql());
  }

  /** Selects one row, given its {@link #placeOf place}. */
  String lookup() {
    return select()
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
}
