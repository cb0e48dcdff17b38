package io.catchment.state.akdb;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.Values;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one feature or column, whose common type is {@code type}, are ordered and
 * matched.
 */
record ValueComparison(ColumnType type, BigDecimal tolerance) {
  /** NULL comes last. The text decides between large integers that have become the same DOUBLE. */
  int order(Value left, Value right) {
    if (left.isNull() || right.isNull()) {
      return Boolean.compare(left.isNull(), right.isNull());
    }
    int order = Values.compare(common(left), common(right));
    return order != 0 ? order : requireNonNull(left.text()).compareTo(requireNonNull(right.text()));
  }

  boolean countsAs(Value value, Value reference) {
    return value.matches(reference) || isNear(value, reference);
  }

  /** Whether it lies within the tolerance. So does, then, every value between it and the other. */
  boolean isNear(Value value, Value reference) {
    if (tolerance.signum() == 0 || !type.isNumber() || value.isNull() || reference.isNull()) {
      return false;
    }
    BigDecimal left = number(value);
    BigDecimal right = number(reference);
    return left != null && right != null && left.subtract(right).abs().compareTo(tolerance) <= 0;
  }

  /** A DOUBLE counts as it is written, so that 1.01 is within 0.01 of 1. Null if not finite. */
  private @Nullable BigDecimal number(Value value) {
    Object number = common(value);
    if (number instanceof Double floating) {
      return Double.isFinite(floating) ? BigDecimal.valueOf(floating) : null;
    }
    return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
  }

  private Object common(Value value) {
    return requireNonNull(value.common().reader().value(type));
  }
}
