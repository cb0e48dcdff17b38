package io.catchment.jobs.input.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.catchment.schemas.types.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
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

  String select() {
    return fields.stream()
        .map(field -> Session.quote(field.name()))
        .collect(joining(", ", "SELECT ", " FROM ONLY " + relation.sql()));
  }

  /** Compares the index's columns with as many parameters. */
  String where(String operator) {
    return " WHERE (%s) %s (%s)"
        .formatted(
            String.join(", ", orderColumns()),
            operator,
            String.join(", ", Collections.nCopies(order.size(), "?")));
  }

  /** Naming the operator keeps the order that of {@link #where}, whatever the search path. */
  String orderBy() {
    return orderColumns().stream().collect(joining(" USING <, ", " ORDER BY ", " USING <"));
  }

  @Nullable String[] row(ResultSet selected) throws SQLException {
    @Nullable String[] row = new String[fields.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = selected.getString(i + 1);
    }
    return row;
  }

  /** The parameters of {@link #where} that stand for this row. */
  List<String> placeOf(@Nullable String[] row) {
    return order.stream().map(i -> requireNonNull(row[i])).toList();
  }

  private List<String> orderColumns() {
    return order.stream().map(i -> Session.quote(fields.get(i).name())).toList();
  }
}
