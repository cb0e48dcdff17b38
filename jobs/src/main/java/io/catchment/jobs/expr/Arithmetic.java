package io.catchment.jobs.expr;

import io.catchment.schemas.plan.Op;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Arithmetic that fails rather than wrap around. */
final class Arithmetic {
  private Arithmetic() {}

  static Object apply(Op op, Object left, Object right, ColumnType type) {
    if ((op == Op.DIVIDE || op == Op.MODULO) && isZero(right)) {
      throw new BadValue("division by zero");
    }
    if (type.isInteger()) {
      return integers(op, (Long) left, (Long) right, type);
    }
    if (type.kind() == ColumnType.Kind.DOUBLE) {
      return doubles(op, ((Number) left).doubleValue(), ((Number) right).doubleValue());
    }
    BigDecimal a = exact(left);
    BigDecimal b = exact(right);
    return rounded(
        switch (op) {
          case ADD -> a.add(b);
          case SUBTRACT -> a.subtract(b);
          case MULTIPLY -> a.multiply(b);
          case DIVIDE -> a.divide(b, type.scale(), RoundingMode.HALF_UP);
          default -> a.remainder(b);
        },
        type);
  }

  static Object apply(Op op, Object value, ColumnType type) {
    if (value instanceof Double number) {
      return switch (op) {
        case NEGATE -> -number;
        case ABS -> Math.abs(number);
        case FLOOR -> Math.floor(number);
        default -> Math.ceil(number);
      };
    }
    BigDecimal number = exact(value);
    return rounded(
        switch (op) {
          case NEGATE -> number.negate();
          case ABS -> number.abs();
          case FLOOR -> number.setScale(0, RoundingMode.FLOOR);
          default -> number.setScale(0, RoundingMode.CEILING);
        },
        type);
  }

  static Object round(Op op, Object value, long decimals, ColumnType type) {
    int most = ColumnType.MAX_DECIMAL_PRECISION;
    int scale = (int) Math.max(-most, Math.min(most, decimals));
    if (value instanceof Double number) {
      return Double.isFinite(number)
          ? exact(number)
              .setScale(scale, op == Op.TRUNC ? RoundingMode.DOWN : RoundingMode.HALF_EVEN)
              .doubleValue()
          : number;
    }
    return rounded(
        exact(value).setScale(scale, op == Op.TRUNC ? RoundingMode.DOWN : RoundingMode.HALF_UP),
        type);
  }

  static BigDecimal exact(Object number) {
    if (number instanceof Double floating) {
      if (!Double.isFinite(floating)) {
        throw new BadValue(floating + " is not an exact number");
      }
      return BigDecimal.valueOf(floating);
    }
    return number instanceof BigDecimal decimal
        ? decimal
        : BigDecimal.valueOf(((Number) number).longValue());
  }

  /** The number at the scale of an exact type, halves away from zero. */
  static Object rounded(BigDecimal number, ColumnType type) {
    // Anything this small rounds to 0, and rescaling 1e-999999999 would not end.
    BigDecimal bounded =
        (long) number.precision() - number.scale() < -type.scale() ? BigDecimal.ZERO : number;
    try {
      return Values.number(
          bounded.scale() > type.scale()
              ? bounded.setScale(type.scale(), RoundingMode.HALF_UP)
              : bounded,
          type);
    } catch (BadValue e) {
      throw overflow(type);
    }
  }

  private static boolean isZero(Object number) {
    return number instanceof BigDecimal decimal
        ? decimal.signum() == 0
        : ((Number) number).doubleValue() == 0;
  }

  private static Object integers(Op op, long a, long b, ColumnType type) {
    try {
      return Values.fit(
          switch (op) {
            case ADD -> Math.addExact(a, b);
            case SUBTRACT -> Math.subtractExact(a, b);
            case MULTIPLY -> Math.multiplyExact(a, b);
            case DIVIDE -> b == -1 ? Math.negateExact(a) : a / b;
            default -> a % b;
          },
          type);
    } catch (ArithmeticException | BadValue e) {
      throw overflow(type);
    }
  }

  private static double doubles(Op op, double a, double b) {
    double result =
        switch (op) {
          case ADD -> a + b;
          case SUBTRACT -> a - b;
          case MULTIPLY -> a * b;
          case DIVIDE -> a / b;
          default -> a % b;
        };
    if (Double.isInfinite(result) && Double.isFinite(a) && Double.isFinite(b)) {
      throw overflow(ColumnType.DOUBLE);
    }
    return result;
  }

  private static BadValue overflow(ColumnType type) {
    return new BadValue("overflow: the result is out of range for " + type);
  }
}
