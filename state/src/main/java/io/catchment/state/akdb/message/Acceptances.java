package io.catchment.state.akdb.message;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.akdb.EntityMapNames;
import io.catchment.state.akdb.Tuple;
import io.catchment.state.store.StateMap;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one entity that people have accepted, and how the present epoch changes them.
 * {@link EntityMapNames#ACCEPTED} counts the rows that list each.
 */
public final class Acceptances {
  /** Stored as its fields, without a column that is {@link Tuple#WHOLE}. */
  public record Accepted(
      int holder, @Nullable String found, @Nullable String expected, int column) {
    static Accepted decode(Row stored) {
      RowReader reader = stored.reader();
      return new Accepted(
          reader.smallInteger(),
          reader.textOrNull(),
          reader.textOrNull(),
          reader.hasNext() ? reader.smallInteger() : Tuple.WHOLE);
    }

    public Row encode() {
      Row whole = Row.of(holder, found, expected);
      return column == Tuple.WHOLE ? whole : whole.concat(Row.of(column));
    }
  }

  private final StateMap stateMap;
  private final Set<Accepted> flipped = new HashSet<>();

  public Acceptances(StateMap stateMap) {
    this.stateMap = stateMap;
  }

  /** Takes one's net change in the epoch. */
  public void count(Row accepted, long rows) {
    if ((stateMap.get(accepted) != null) != (stateMap.countNotBelowZero(accepted, rows) > 0)) {
      flipped.add(Accepted.decode(accepted));
    }
  }

  /** Those that the epoch has added or taken away. */
  public Set<Accepted> flipped() {
    return flipped;
  }

  /** The message, unless it is accepted now. */
  public @Nullable MessageContent filter(int holder, int column, @Nullable MessageContent message) {
    return message == null || has(accepted(holder, column, message)) ? null : message;
  }

  /** The message, unless it was accepted before the epoch. */
  public @Nullable MessageContent filterAsBefore(
      int holder, int column, @Nullable MessageContent message) {
    if (message == null) {
      return null;
    }
    Accepted accepted = accepted(holder, column, message);
    return has(accepted) != flipped.contains(accepted) ? null : message;
  }

  private boolean has(Accepted accepted) {
    return stateMap.get(accepted.encode()) != null;
  }

  private static Accepted accepted(int holder, int column, MessageContent message) {
    return new Accepted(holder, message.found(), message.expected(), column);
  }
}
