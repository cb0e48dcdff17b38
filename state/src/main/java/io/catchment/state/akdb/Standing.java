package io.catchment.state.akdb;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How things stand with one {@link Identity} now. */
sealed interface Standing {
  /** What it must be told, given its open message; null if nothing. */
  @Nullable Message after(@Nullable Message open);

  /** A message holds for it. */
  record Faulted(Message message) implements Standing {
    @Override
    public @Nullable Message after(@Nullable Message open) {
      return message.equals(open) ? null : message;
    }
  }

  /** No message holds for it. The row has this value, if any. */
  record Clear(@Nullable Value value) implements Standing {
    @Override
    public @Nullable Message after(@Nullable Message open) {
      if (open == null) {
        return null;
      }
      if (Objects.equals(open.found(), value == null ? null : value.text())) {
        return Message.SUPERSEDED;
      }
      return value == null ? Message.EMPTIED : Message.CORRECTED;
    }
  }

  /** The row has left the entity. */
  record Removed() implements Standing {
    @Override
    public @Nullable Message after(@Nullable Message open) {
      return open == null ? null : Message.REMOVED;
    }
  }
}
