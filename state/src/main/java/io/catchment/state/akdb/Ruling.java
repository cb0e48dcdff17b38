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

  /** The message for a row that has no value, or for the holder or source that has no row. */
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

  /** This user has a row that no supplier has. */
  record Extra() implements Ruling {
    @Override
    public Message toValue(Value value, Comparison comparison) {
      return Message.EXTRA;
    }

    @Override
    public void visitAddressed(ValueTree values, Predicate<Value> visitor) {
      values.visitAll(visitor);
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

  /**
   * Every row with a value should hold this one.
   *
   * @param demanded whether the holder, or one of its sources, may be at fault for having none
   */
  record Expect(Value reference, boolean demanded) implements Ruling {
    @Override
    public @Nullable Message toBlank() {
      return demanded ? Message.absent(reference) : null;
    }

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
