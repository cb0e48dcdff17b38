package io.catchment.state.akdb;

import io.catchment.schemas.pipeline.Feature.Role;
import org.jspecify.annotations.Nullable;

/** The outcome of an entity's tests, from which each row's message follows by its value alone. */
sealed interface Verdict {
  /** Whether a holder with this role can get any message. */
  boolean concerns(Role role);

  /** The message for a row of a holder that this verdict concerns. */
  @Nullable Message toRow(Value value);

  /** The message for such a holder if it has no row. */
  default @Nullable Message toAbsentHolder() {
    return null;
  }

  /** There is nothing to compare with, and that is no fault. */
  record Quiet() implements Verdict {
    @Override
    public boolean concerns(Role role) {
      return false;
    }

    @Override
    public @Nullable Message toRow(Value value) {
      return null;
    }
  }

  /** Users hold a value that the supplier should have. */
  record Unsupplied() implements Verdict {
    @Override
    public boolean concerns(Role role) {
      return role == Role.SUPPLIER;
    }

    @Override
    public Message toRow(Value value) {
      return Message.MISSING;
    }

    @Override
    public Message toAbsentHolder() {
      return Message.MISSING;
    }
  }

  /** The supplier's own rows disagree. */
  record Conflict() implements Verdict {
    @Override
    public boolean concerns(Role role) {
      return role == Role.SUPPLIER;
    }

    @Override
    public @Nullable Message toRow(Value value) {
      return value.isNull() ? null : Message.conflict(value);
    }
  }

  /** Every row with a value should hold this one. */
  record Expect(Value reference) implements Verdict {
    @Override
    public boolean concerns(Role role) {
      return true;
    }

    @Override
    public @Nullable Message toRow(Value value) {
      return value.isNull() || value.common().equals(reference.common())
          ? null
          : Message.mismatch(value, reference);
    }
  }
}
