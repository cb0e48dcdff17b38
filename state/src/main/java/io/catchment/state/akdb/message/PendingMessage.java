package io.catchment.state.akdb.message;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.store.StateMap;
import org.jspecify.annotations.Nullable;

/**
 * The correspondence with one identity. Stored as its four fields.
 *
 * @param sent the open message
 * @param since the epoch in which the identity was opened
 * @param held the message that will replace it at the time {@code due}, if it still stands then
 */
record PendingMessage(
    @Nullable MessageContent sent, long since, @Nullable MessageContent held, long due) {
  static PendingMessage read(StateMap messages, Row identity) {
    Row stored = messages.get(identity);
    if (stored == null) {
      return new PendingMessage(null, 0, null, 0);
    }
    RowReader reader = stored.reader();
    return new PendingMessage(
        MessageContent.decode(reader.rowOrNull()),
        reader.integer(),
        MessageContent.decode(reader.rowOrNull()),
        reader.integer());
  }

  void write(StateMap messages, Row identity) {
    if (sent == null && held == null) {
      messages.remove(identity);
    } else {
      messages.put(
          identity, Row.of(MessageContent.encode(sent), since, MessageContent.encode(held), due));
    }
  }
}
