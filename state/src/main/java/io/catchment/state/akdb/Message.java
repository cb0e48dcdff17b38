package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a message says, apart from its identity. Stored as its four fields. */
record Message(
    String kind, @Nullable String found, @Nullable String expected, @Nullable String reason) {
  private static final String MISMATCH = "mismatch";
  private static final String RESOLVED = "resolved";

  static final Message MISSING = new Message("missing", null, null, null);
  static final Message EXTRA = new Message("extra", null, null, null);
  static final Message CORRECTED = resolved("corrected");
  static final Message EMPTIED = resolved("emptied");
  static final Message UNREADABLE = resolved("unreadable");
  static final Message REMOVED = resolved("removed");
  static final Message ACCEPTED = resolved("accepted");
  static final Message SUPERSEDED = resolved("superseded");

  static Message mismatch(Value found, Value expected) {
    return new Message(MISMATCH, found.text(), expected.text(), null);
  }

  static Message conflict(Value found) {
    return new Message("conflict", found.text(), null, null);
  }

  static Message absent(Value expected) {
    return new Message("absent", null, expected.text(), null);
  }

  private static Message resolved(String reason) {
    return new Message(RESOLVED, null, null, reason);
  }

  boolean isMismatch() {
    return kind.equals(MISMATCH);
  }

  /** Whether it replaces a mismatch of a row that has not changed, and so may yet be repaired. */
  boolean amends(@Nullable Message open) {
    return open != null && open.isMismatch() && Objects.equals(found, open.found);
  }

  boolean isResolved() {
    return kind.equals(RESOLVED);
  }

  static @Nullable Message decode(@Nullable Row stored) {
    if (stored == null) {
      return null;
    }
    RowReader reader = stored.reader();
    return new Message(
        reader.text(), reader.textOrNull(), reader.textOrNull(), reader.textOrNull());
  }

  static @Nullable Row encode(@Nullable Message message) {
    return message == null
        ? null
        : Row.of(message.kind, message.found, message.expected, message.reason);
  }
}
