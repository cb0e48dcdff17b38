package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.store.Shelf;
import org.jspecify.annotations.Nullable;

/**
 * The correspondence with one identity. Stored as its four fields.
 *
 * @param sent the open message
 * @param since the epoch in which the identity was opened
 * @param held the message that will replace it at the time {@code due}, if it still stands then
 */
record Letter(@Nullable Message sent, long since, @Nullable Message held, long due) {
  static Letter read(Shelf letters, Row identity) {
    Row stored = letters.get(identity);
    if (stored == null) {
      return new Letter(null, 0, null, 0);
    }
    RowReader reader = stored.reader();
    return new Letter(
        Message.decode(reader.rowOrNull()),
        reader.integer(),
        Message.decode(reader.rowOrNull()),
        reader.integer());
  }

  void write(Shelf letters, Row identity) {
    if (sent == null && held == null) {
      letters.remove(identity);
    } else {
      letters.put(identity, Row.of(Message.encode(sent), since, Message.encode(held), due));
    }
  }
}
