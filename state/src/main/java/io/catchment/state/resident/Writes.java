package io.catchment.state.resident;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.store.Shelf;
import io.catchment.state.store.Store;
import org.jspecify.annotations.Nullable;

/**
 * Takes changes to a store in one form. A table is a shelf, or the map from keys to their values.
 */
interface Writes {
  /** The table whose members are the store's keys. */
  Row VALUES = Row.EMPTY;

  /** With no value, removes the member. With no member either, clears the table, a shelf. */
  void write(Row table, @Nullable Row member, @Nullable Row value);

  static Row shelf(Row key, Row name) {
    return Row.of(key, name);
  }

  static Writes to(Store store) {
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
      Shelf shelf = store.shelf(names.row(), names.row());
      if (member == null) {
        shelf.clear();
      } else if (value == null) {
        shelf.remove(member);
      } else {
        shelf.put(member, value);
      }
    };
  }
}
