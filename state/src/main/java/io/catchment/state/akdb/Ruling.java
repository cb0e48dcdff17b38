package io.catchment.state.akdb;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a {@link Verdict} means for one holder. A row's message follows from it and the value. */
sealed interface Ruling {
  /** The message for a row that holds the value. */
  default @Nullable Message toValue(Value value, Comparison comparison) {
    return null;
  }

  /** Visits just those values for which {@link #toValue} has a message. */
  default void visitAddressed(ValueTree values, Predicate<Value> visitor) {}

  /** The message for a row that holds NULL, or for the holder itself if it has no row. */
  default @Nullable Message toBlank() {
    return null;
  }

  /** The holder has nothing to do. */
  record Quiet() implements Ruling {}

  /** Users hold a value that this supplier should have. */
  record Missing() implements Ruling {
    @Override
    public Message toBlank() {
      return Message.MISSING;
    }
  }

  /** This user must hold the value, and holds none. */
  record Absent(Value reference) implements Ruling {
    @Override
    public Message toBlank() {
      return Message.absent(reference);
    }
  }

  /** This supplier is party to a disagreement that no rule settles. */
  record Conflict() implements Ruling {
    @Override
    public Message toValue(Value value, Comparison comparison) {
      return Message.conflict(value);
    }

    @Override
    public void visitAddressed(ValueTree values, Predicate<Value> visitor) {
      values.visitAll(visitor);
    }
  }

  /** Every row with a value should hold this one. */
  record Expect(Value reference) implements Ruling {
    @Override
    public @Nullable Message toValue(Value value, Comparison comparison) {
      return comparison.countsAs(value, reference) ? null : Message.mismatch(value, reference);
    }

    @Override
    public void visitAddressed(ValueTree values, Predicate<Value> visitor) {
      values.visitOthers(reference, visitor);
    }
  }
}
