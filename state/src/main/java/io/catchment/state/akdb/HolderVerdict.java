package io.catchment.state.akdb;

import io.catchment.state.akdb.message.MessageContent;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a {@link Verdict} means for one holder. A row's message follows from it and the value. */
public sealed interface HolderVerdict {
  /** The message for a row that holds the value. */
  default @Nullable MessageContent toValue(Value value, ValueComparison comparison) {
    return null;
  }

  /** Visits just those values for which {@link #toValue} has a message. */
  default void visitAddressed(ValueTree values, Predicate<Value> visitor) {}

  /** The message for a row that has no value, or for the holder or source that has no row. */
  default @Nullable MessageContent toBlank() {
    return null;
  }

  /** The holder has nothing to do. */
  record Quiet() implements HolderVerdict {}

  /** Users hold a value that this supplier should have. */
  record Missing() implements HolderVerdict {
    @Override
    public MessageContent toBlank() {
      return MessageContent.MISSING;
    }
  }

  /** This user has a row that no supplier has. */
  record Extra() implements HolderVerdict {
    @Override
    public MessageContent toValue(Value value, ValueComparison comparison) {
      return MessageContent.EXTRA;
    }

    @Override
    public void visitAddressed(ValueTree values, Predicate<Value> visitor) {
      values.visitAll(visitor);
    }
  }

  /** This supplier is party to a disagreement that no rule settles. */
  record Conflict() implements HolderVerdict {
    @Override
    public MessageContent toValue(Value value, ValueComparison comparison) {
      return MessageContent.conflict(value);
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
  record Expect(Value reference, boolean demanded) implements HolderVerdict {
    @Override
    public @Nullable MessageContent toBlank() {
      return demanded ? MessageContent.absent(reference) : null;
    }

    @Override
    public @Nullable MessageContent toValue(Value value, ValueComparison comparison) {
      return comparison.countsAs(value, reference)
          ? null
          : MessageContent.mismatch(value, reference);
    }

    @Override
    public void visitAddressed(ValueTree values, Predicate<Value> visitor) {
      values.visitOthers(reference, visitor);
    }
  }
}
