package io.catchment.state.akdb.message;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import org.jspecify.annotations.Nullable;

/**
 * Some of a supplier's rows may be out of date or lacking.
 *
 * @param input null if it may be any
 * @param source null if it may be any
 */
public record SupplierProblem(int holder, @Nullable String input, @Nullable String source) {
  /** Takes a row's source, origin and key. An origin starts with the name of its input. */
  boolean concerns(Row address) {
    RowReader reader = address.reader();
    String rowSource = reader.text();
    return (source == null || source.equals(rowSource))
        && (input == null || reader.text().startsWith(input + "/"));
  }
}
