package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import org.jspecify.annotations.Nullable;

/**
 * A value, other than NULL, that a row holds for a feature. Stored as its three fields.
 *
 * @param text the text of the value as it is held, which tells it from the holder's other values
 * @param common the value in the feature's common type, as a row of one field
 * @param compared likewise, the outcome of the feature's comparing expression; null if there is
 *     none or it is NULL
 */
record Value(String text, Row common, @Nullable Row compared) {
  static Value decode(Row stored) {
    RowReader reader = stored.reader();
    return new Value(reader.text(), reader.row(), reader.rowOrNull());
  }

  Row encode() {
    return Row.of(text, common, compared);
  }

  /** Whether they have the same {@link #form}. */
  boolean matches(Value other) {
    return compared == null
        ? other.compared == null && common.equals(other.common)
        : compared.equals(other.compared);
  }

  /** The same for two values exactly if they are equal under {@code compare}. */
  Row form() {
    return compared == null ? Row.of(false, common) : Row.of(true, compared);
  }
}
