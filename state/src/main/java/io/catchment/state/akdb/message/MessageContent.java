package io.catchment.state.akdb.message;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.akdb.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a message says, apart from its identity. Stored as its four fields. */
public record MessageContent(
    String kind, @Nullable String found, @Nullable String expected, @Nullable String reason) {
  private static final String MISMATCH = "mismatch";
  private static final String RESOLVED = "resolved";

  public static final MessageContent MISSING = new MessageContent("missing", null, null, null);
  public static final MessageContent EXTRA = new MessageContent("extra", null, null, null);
  static final MessageContent CORRECTED = resolved("corrected");
  static final MessageContent EMPTIED = resolved("emptied");
  static final MessageContent UNREADABLE = resolved("unreadable");
  static final MessageContent REMOVED = resolved("removed");
  static final MessageContent ACCEPTED = resolved("accepted");
  static final MessageContent SUPERSEDED = resolved("superseded");

  public static MessageContent mismatch(Value found, Value expected) {
    return new MessageContent(MISMATCH, found.text(), expected.text(), null);
  }

  public static MessageContent conflict(Value found) {
    return new MessageContent("conflict", found.text(), null, null);
  }

  public static MessageContent absent(Value expected) {
    return new MessageContent("absent", null, expected.text(), null);
  }

  private static MessageContent resolved(String reason) {
    return new MessageContent(RESOLVED, null, null, reason);
  }

  boolean isMismatch() {
    return kind.equals(MISMATCH);
  }

  /** Whether it replaces a mismatch of a row that has not changed, and so may yet be repaired. */
  boolean amends(@Nullable MessageContent open) {
    return open != null && open.isMismatch() && Objects.equals(found, open.found);
  }

  boolean isResolved() {
    return kind.equals(RESOLVED);
  }

  static @Nullable MessageContent decode(@Nullable Row stored) {
    if (stored == null) {
      return null;
    }
    RowReader reader = stored.reader();
    return new MessageContent(
        reader.text(), reader.textOrNull(), reader.textOrNull(), reader.textOrNull());
  }

  static @Nullable Row encode(@Nullable MessageContent message) {
    return message == null
        ? null
        : Row.of(message.kind, message.found, message.expected, message.reason);
  }
}
