package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.store.Shelf;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one entity that people have accepted, and how the present epoch changes them.
 * {@link Shelves#ACCEPTED} counts the rows that list each.
 */
final class Acceptances {
  /** Stored as its fields, without a column that is {@link Tuple#WHOLE}. */
  record Accepted(int holder, @Nullable String found, @Nullable String expected, int column) {
    static Accepted decode(Row stored) {
      RowReader reader = stored.reader();
      return new Accepted(
          reader.smallInteger(),
          reader.textOrNull(),
          reader.textOrNull(),
          reader.hasNext() ? reader.smallInteger() : Tuple.WHOLE);
    }

    Row encode() {
      Row whole = Row.of(holder, found, expected);
      return column == Tuple.WHOLE ? whole : whole.concat(Row.of(column));
    }
  }

  private final Shelf shelf;
  private final Set<Accepted> flipped = new HashSet<>();

  Acceptances(Shelf shelf) {
    this.shelf = shelf;
  }

  /** Takes one's net change in the epoch. */
  void count(Row accepted, long rows) {
    if ((shelf.get(accepted) != null) != (shelf.countNotBelowZero(accepted, rows) > 0)) {
      flipped.add(Accepted.decode(accepted));
    }
  }

  /** Those that the epoch has added or taken away. */
  Set<Accepted> flipped() {
    return flipped;
  }

  /** The message, unless it is accepted now. */
  @Nullable Message filter(int holder, int column, @Nullable Message message) {
    return message == null || has(accepted(holder, column, message)) ? null : message;
  }

  /** The message, unless it was accepted before the epoch. */
  @Nullable Message filterAsBefore(int holder, int column, @Nullable Message message) {
    if (message == null) {
      return null;
    }
    Accepted accepted = accepted(holder, column, message);
    return has(accepted) != flipped.contains(accepted) ? null : message;
  }

  private boolean has(Accepted accepted) {
    return shelf.get(accepted.encode()) != null;
  }

  private static Accepted accepted(int holder, int column, Message message) {
    return new Accepted(holder, message.found(), message.expected(), column);
  }
}
