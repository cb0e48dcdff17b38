package io.catchment.state.akdb.message;

import io.catchment.state.akdb.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How things stand with one {@link MessageIdentity} now. */
public sealed interface MessageStatus {
  /** What it must be told, given its open message; null if nothing. */
  @Nullable MessageContent after(@Nullable MessageContent open);

  /** A message holds for it. */
  record Faulted(MessageContent message) implements MessageStatus {
    @Override
    public @Nullable MessageContent after(@Nullable MessageContent open) {
      return message.equals(open) ? null : message;
    }
  }

  /** No message holds for it. The row has this value, if any. */
  record Clear(@Nullable Value value) implements MessageStatus {
    @Override
    public @Nullable MessageContent after(@Nullable MessageContent open) {
      if (open == null) {
        return null;
      }
      if (Objects.equals(open.found(), value == null ? null : value.text())) {
        return MessageContent.SUPERSEDED;
      }
      return value == null ? MessageContent.EMPTIED : MessageContent.CORRECTED;
    }
  }

  /** The row has left the entity. */
  record Removed() implements MessageStatus {
    @Override
    public @Nullable MessageContent after(@Nullable MessageContent open) {
      return open == null ? null : MessageContent.REMOVED;
    }
  }
}
