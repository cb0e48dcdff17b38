package io.catchment.jobs.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Op;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ColumnType.Kind;
import io.catchment.schemas.types.ValueText;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** CAST. Unlike reading an input, it rounds where SQL says so. The time zone is UTC. */
public final class Casts {
  private static final int LONGEST_QUOTE = 60;

  private Casts() {}

  public static boolean isPossible(ColumnType from, ColumnType to) {
    if (from.kind() == to.kind() || from.kind() == Kind.STRING) {
      return true;
    }
    return switch (to.kind()) {
      case STRING -> from.kind() != Kind.BYTES;
      case BOOLEAN -> from.isInteger();
      case INT, BIGINT -> from.isNumber() || from.kind() == Kind.BOOLEAN;
      case DECIMAL, NUMERIC, DOUBLE -> from.isNumber();
      case DATE, TIME -> from.kind() == Kind.TIMESTAMP || from.kind() == Kind.TIMESTAMPTZ;
      case TIMESTAMP, TIMESTAMPTZ ->
          from.kind() == Kind.DATE || (from.hasTimeOfDay() && from.kind() != Kind.TIME);
      case BYTES -> false;
    };
  }

  /** Whether every value of {@code from} is a value of {@code to}. */
  public static boolean isWidening(ColumnType from, ColumnType to) {
    if (from.isInteger() || from.kind() == Kind.DECIMAL) {
      return to.kind() == Kind.DECIMAL
          ? to.scale() >= from.scale() && to.precision() - to.scale() >= wholeDigits(from)
          : from.isInteger() && (to.kind() == Kind.BIGINT || to.equals(from));
    }
    return from.kind() == to.kind() && to.precision() >= from.precision();
  }

  /** The type in which values of both types compare, if there is one. */
  public static Optional<ColumnType> commonType(ColumnType a, ColumnType b) {
    if (isWidening(a, b)) {
      return Optional.of(b);
    } else if (isWidening(b, a)) {
      return Optional.of(a);
    } else if (!a.isNumber() || !b.isNumber()) {
      return Optional.empty();
    } else if (a.kind() == Kind.DOUBLE || b.kind() == Kind.DOUBLE) {
      return Optional.of(ColumnType.DOUBLE);
    }
    int scale = Math.max(a.scale(), b.scale());
    int precision = Math.max(wholeDigits(a), wholeDigits(b)) + scale;
    return Optional.of(
        ColumnType.decimal(Math.min(precision, ColumnType.MAX_DECIMAL_PRECISION), scale));
  }

  /** The expression as {@code type}, without a cast where its bytes would not change. */
  public static Expr to(ColumnType type, Expr expr) {
    if (expr.type().equals(type)) {
      return expr;
    }
    if (expr instanceof Expr.Literal literal) {
      Object value = literal.value();
      return Expr.Literal.of(value == null ? null : cast(value, type), type);
    }
    return expr instanceof Expr.Ref ref
            && ref.type().storedLike(type)
            && isWidening(ref.type(), type)
        ? new Expr.Ref(ref.index(), type)
        : new Expr.Call(Op.CAST, List.of(expr), type);
  }

  /** The expression with the bytes that its values have as {@code type}. */
  public static Expr storedAs(ColumnType type, Expr expr) {
    return expr.type().storedLike(type) ? expr : to(type, expr);
  }

  static Object cast(Object value, ColumnType type) {
    if (value instanceof String text) {
      return parse(text, type);
    }
    return switch (type.kind()) {
      case STRING -> text(value);
      case BOOLEAN -> value instanceof Long number ? number != 0 : value;
      case INT, BIGINT, DECIMAL, NUMERIC -> Arithmetic.rounded(number(value, type), type);
      case DOUBLE -> ((Number) value).doubleValue();
      case BYTES -> value;
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> Times.as(type, Times.local(value));
    };
  }

  private static Object parse(String text, ColumnType type) {
    try {
      return switch (type.kind()) {
        case BYTES -> text.getBytes(UTF_8);
        case DECIMAL, TIME -> cast(ValueText.parseUnchecked(text, type), type);
        case TIMESTAMP, TIMESTAMPTZ -> cast(moment(text, type), type);
        default -> ValueText.parse(text, type);
      };
    } catch (BadValue e) {
      String shown = text.length() > LONGEST_QUOTE ? Texts.left(text, LONGEST_QUOTE) + "..." : text;
      throw new BadValue("cannot cast \"" + shown + "\" to " + type + " (" + e.reason() + ")");
    }
  }

  private static Object moment(String text, ColumnType type) {
    boolean zoned = type.kind() == Kind.TIMESTAMPTZ && text.matches(".*:.*([Z+-]).*");
    return ValueText.parseUnchecked(
        text, zoned ? type : new ColumnType(Kind.TIMESTAMP, type.precision(), 0));
  }

  private static BigDecimal number(Object value, ColumnType type) {
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    return value instanceof Double number && type.isInteger() && Double.isFinite(number)
        ? new BigDecimal(Math.rint(number))
        : Arithmetic.exact(value);
  }

  private static String text(Object value) {
    if (value instanceof Double number
        && (number == 0 || (Math.abs(number) >= 1e-4 && Math.abs(number) < 1e15))) {
      return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
    String text = ValueText.of(value);
    return value instanceof LocalDateTime || value instanceof Instant
        ? text.replace('T', ' ').replace("Z", "+00")
        : text;
  }

  private static int wholeDigits(ColumnType type) {
    return switch (type.kind()) {
      case INT -> 10;
      case BIGINT -> 19;
      default -> type.precision() - type.scale();
    };
  }
}
