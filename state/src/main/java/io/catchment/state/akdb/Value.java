package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import org.jspecify.annotations.Nullable;

/**
 * A value that a row holds. Stored as its three fields.
 *
 * @param name one field, which tells it from the holder's other values: its text as it is held
 * @param common the value in the common type, as a row of one field
 * @param compared likewise, the outcome of the feature's comparing expression; null if there is
 *     none or it is NULL
 */
public record Value(Row name, Row common, @Nullable Row compared) {
  /** Not UTF-8, and so the name of no other value. */
  public static final Row NAME_OF_NULL = Row.of((Object) new byte[] {-1});

  /** NULL in a column, where it is a value. Also all that a row holds as a whole. */
  static final Value NULL = new Value(NAME_OF_NULL, Row.NULL, null);

  static Row nameOf(@Nullable String text) {
    return text == null ? NAME_OF_NULL : Row.of(text);
  }

  static Value decode(Row stored) {
    RowReader reader = stored.reader();
    return new Value(reader.field(), reader.row(), reader.rowOrNull());
  }

  Row encode() {
    return name.concat(Row.of(common, compared));
  }

  boolean isNull() {
    return name.equals(NAME_OF_NULL);
  }

  public @Nullable String text() {
    return isNull() ? null : name.reader().text();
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
