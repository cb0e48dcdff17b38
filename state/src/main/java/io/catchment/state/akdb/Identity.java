package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import org.jspecify.annotations.Nullable;

/**
 * Whom, within an entity, a message goes to, and about what. Stored as -1 - column if there is a
 * column, the holder, and then the address's fields.
 *
 * @param address a row's source, origin and key; only a source for one that has no row; empty for a
 *     holder that has none
 * @param column {@link Tuple#WHOLE}, or a place among the feature's columns
 */
record Identity(int holder, Row address, int column) {
  static Identity ofHolder(int holder) {
    return new Identity(holder, Row.EMPTY, Tuple.WHOLE);
  }

  static Identity ofSource(int holder, String source) {
    return new Identity(holder, Row.of(source), Tuple.WHOLE);
  }

  static Identity decode(Row stored) {
    RowReader reader = stored.reader();
    int first = reader.smallInteger();
    return first < 0
        ? new Identity(reader.smallInteger(), reader.rest(), -1 - first)
        : new Identity(first, reader.rest(), Tuple.WHOLE);
  }

  Row encode() {
    return (column == Tuple.WHOLE ? Row.of(holder) : Row.of(-1 - column, holder)).concat(address);
  }

  @Nullable String source() {
    return address.size() == 0 ? null : address.reader().text();
  }

  boolean isRow() {
    return address.size() > 0 && address.reader().skip().hasNext();
  }
}
