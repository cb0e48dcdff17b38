package io.catchment.state.resident;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.store.StateMap;
import io.catchment.state.store.Store;
import org.jspecify.annotations.Nullable;

/**
 * Takes changes to a store in one form. A table is a state map, or the map from keys to their
 * values.
 */
interface StoreWrites {
  /** The table whose members are the store's keys. */
  Row VALUES = Row.EMPTY;

  /** With no value, removes the member. With no member either, clears the table, a state map. */
  void write(Row table, @Nullable Row member, @Nullable Row value);

  static Row stateMap(Row key, Row name) {
    return Row.of(key, name);
  }

  static StoreWrites to(Store store) {
    return (table, member, value) -> {
      if (table.equals(VALUES)) {
        if (value == null) {
          store.remove(requireNonNull(member));
        } else {
          store.put(requireNonNull(member), value);
        }
        return;
      }
      RowReader names = table.reader();
      StateMap stateMap = store.stateMap(names.row(), names.row());
      if (member == null) {
        stateMap.clear();
      } else if (value == null) {
        stateMap.remove(member);
      } else {
        stateMap.put(member, value);
      }
    };
  }
}
