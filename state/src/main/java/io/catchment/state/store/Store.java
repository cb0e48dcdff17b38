package io.catchment.state.store;

import io.catchment.schemas.rows.Row;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** One operator's keyed state. Each key has a value and any number of named maps. */
public interface Store {
  /**
   * How keys lie within a key group, and members in a state map. Visiting them in this order keeps
   * to the same few blocks, and is much the quickest.
   */
  Comparator<Row> KEY_ORDER =
      (a, b) -> a.size() != b.size() ? Integer.compare(a.size(), b.size()) : a.compareTo(b);

  /** Keys of one key group lie together. */
  default int keyGroupOf(Row key) {
    return 0;
  }

  /** Whether sorting by key group and {@link #KEY_ORDER} is worth its cost at present. */
  default boolean gainsByOrder() {
    return true;
  }

  @Nullable Row get(Row key);

  void put(Row key, Row value);

  void remove(Row key);

  /** The map called {@code name} under {@code key}; empty until something is put there. */
  StateMap stateMap(Row key, Row name);
}
