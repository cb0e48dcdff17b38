package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import org.jspecify.annotations.Nullable;

/**
 * What a row holds for a feature.
 *
 * @param common the value in the feature's common type, as a row of one field
 * @param text the text of the value as it is held; null for NULL
 */
record Value(Row common, @Nullable String text) {
  static Value read(RowReader reader) {
    return new Value(reader.row(), reader.textOrNull());
  }

  Row encode() {
    return Row.of(common, text);
  }

  boolean isNull() {
    return text == null;
  }
}
