package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import org.jspecify.annotations.Nullable;

/** The names of an entity's shelves, which are a stored format. */
final class Shelves {
  /** See {@link Holding}. */
  static final Row HOLDINGS = Row.of(0);

  /** See {@link Mailbox}. */
  static final Row LETTERS = Row.of(1);

  /** See {@link Tuple}. */
  static final Row ACCEPTED = Row.of(2);

  /** See {@link EntityReport}. */
  static final Row REPORTED = Row.of(3);

  private Shelves() {}

  /** See {@link ValueTree}. */
  static Row values(int holder) {
    return Row.of(4, holder);
  }

  /** See {@link Holding}. */
  static Row addresses(int holder, @Nullable Value value) {
    return Row.of(5, holder, value == null ? null : value.text());
  }
}
