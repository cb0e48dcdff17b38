package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.state.store.PackedShelves;
import io.catchment.state.store.Shelf;
import io.catchment.state.store.Store;
import java.util.function.Function;
import java.util.stream.StreamSupport;

/**
 * The rows that represent one entity, grouped by holder and value. The tests read only the distinct
 * values, and a change of verdict visits only the groups whose message it changes.
 */
final class Tuple {
  private static final int VALUES = 0;
  private static final int ROWS = 1;
  private static final int LETTERS = 2;

  private final PackedShelves shelves;

  Tuple(Store store, Row entity) {
    shelves = new PackedShelves(store, entity);
  }

  /** Adds the row with this address if {@code sign} is 1, and takes it out if it is -1. */
  void change(int holder, Value value, Row address, long sign) {
    Shelf rows = group(holder, value);
    if (Math.abs(sign) != 1 || (rows.get(address) == null) != (sign > 0)) {
      throw new IllegalStateException("holder " + holder + " got " + sign + " of row " + address);
    }
    if (sign > 0) {
      rows.put(address, Row.EMPTY);
    } else {
      rows.remove(address);
    }
    shelves.shelf(Row.of(VALUES, holder)).count(value.encode(), sign);
  }

  /** The holder's distinct values, NULL among them, read as they are asked for. */
  Iterable<Value> values(int holder) {
    return keys(shelves.shelf(Row.of(VALUES, holder)), stored -> Value.read(stored.reader()));
  }

  boolean hasRows(int holder) {
    return values(holder).iterator().hasNext();
  }

  Iterable<Row> addresses(int holder, Value value) {
    return keys(group(holder, value), address -> address);
  }

  /** What has been sent or is held, by identity. */
  Shelf letters() {
    return shelves.shelf(Row.of(LETTERS));
  }

  void save() {
    shelves.save();
  }

  private Shelf group(int holder, Value value) {
    return shelves.shelf(Row.of(ROWS, holder, value.encode()));
  }

  private static <T> Iterable<T> keys(Shelf shelf, Function<Row, T> decode) {
    return () ->
        StreamSupport.stream(shelf.spliterator(), false)
            .map(entry -> decode.apply(entry.getKey()))
            .iterator();
  }
}
