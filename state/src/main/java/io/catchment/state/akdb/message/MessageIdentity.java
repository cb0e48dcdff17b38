package io.catchment.state.akdb.message;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.akdb.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Whom, within an entity, a message goes to, and about what. Stored as -1 - column if there is a
 * column, the holder, and then the address's fields.
 *
 * @param address a row's source, origin and key; only a source for one that has no row; empty for a
 *     holder that has none
 * @param column {@link Tuple#WHOLE}, or a place among the feature's columns
 */
public record MessageIdentity(int holder, Row address, int column) {
  public static MessageIdentity ofHolder(int holder) {
    return new MessageIdentity(holder, Row.EMPTY, Tuple.WHOLE);
  }

  public static MessageIdentity ofSource(int holder, String source) {
    return new MessageIdentity(holder, Row.of(source), Tuple.WHOLE);
  }

  public static MessageIdentity decode(Row stored) {
    RowReader reader = stored.reader();
    int first = reader.smallInteger();
    return first < 0
        ? new MessageIdentity(reader.smallInteger(), reader.rest(), -1 - first)
        : new MessageIdentity(first, reader.rest(), Tuple.WHOLE);
  }

  public Row encode() {
    return (column == Tuple.WHOLE ? Row.of(holder) : Row.of(-1 - column, holder)).concat(address);
  }

  public @Nullable String source() {
    return address.size() == 0 ? null : address.reader().text();
  }

  public boolean isRow() {
    return address.size() > 0 && address.reader().skip().hasNext();
  }
}
