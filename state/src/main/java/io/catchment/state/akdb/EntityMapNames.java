package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.state.akdb.message.Acceptances;
import io.catchment.state.akdb.message.EntityMessages;
import org.jspecify.annotations.Nullable;

/** The names of an entity's state maps, which are a stored format. */
public final class EntityMapNames {
  /** See {@link HolderValues}. */
  static final Row HOLDINGS = Row.of(0);

  /** See {@link EntityMessages}. */
  public static final Row MESSAGES = Row.of(1);

  /** See {@link Acceptances}. */
  static final Row ACCEPTED = Row.of(2);

  /** See {@link EntityReport}. */
  static final Row REPORTED = Row.of(3);

  /** See {@link SharedValues}. */
  static final Row SHARED = Row.of(8);

  /** See {@link EntityMessages}. */
  public static final Row PARKED = Row.of(9);

  private EntityMapNames() {}

  /** See {@link ValueTree}. */
  static Row values(int holder) {
    return Row.of(4, holder);
  }

  /** See {@link HolderValues}. */
  static Row addresses(int holder, @Nullable Value value) {
    return Row.of(5, holder).concat(value == null ? Row.NULL : value.name());
  }

  /** Any state map of a {@link Tuple}. */
  static Row inTuple(int column, Row name) {
    return column == Tuple.WHOLE ? name : Row.of(6, column).concat(name);
  }

  /** See {@link HolderValues}. */
  static Row sources(int holder) {
    return Row.of(7, holder);
  }

  /** See {@link EntityState}. */
  static Row unreadable(int holder) {
    return Row.of(10, holder);
  }
}
