package io.catchment.schemas.types;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A value of {@code NUMERIC} with no precision: a decimal number that keeps its own number of
 * decimals, or NaN or an infinity. So 1.0 and 1.00 compare as equal, but are different values.
 *
 * @param finite null unless it is an ordinary number; its scale is never negative
 * @param special NaN or an infinity; 0 for an ordinary number
 */
public record Numeric(@Nullable BigDecimal finite, double special) implements Comparable<Numeric> {
  public static final Numeric NAN = new Numeric(null, Double.NaN);
  public static final Numeric INFINITY = new Numeric(null, Double.POSITIVE_INFINITY);
  public static final Numeric MINUS_INFINITY = new Numeric(null, Double.NEGATIVE_INFINITY);

  /** Refuses more than a thousand digits on either side of the point. */
  public static Numeric of(BigDecimal number) {
    int most = ColumnType.MAX_DECIMAL_PRECISION;
    if (number.scale() > most
        || (number.signum() != 0 && (long) number.precision() - number.scale() > most)) {
      throw new BadValue("has more than " + most + " digits before or after the point");
    }
    return new Numeric(number.scale() < 0 ? number.setScale(0) : number, 0);
  }

  /** Takes a value of an integer type, of DECIMAL or of NUMERIC. */
  public static Numeric ofExact(Object number) {
    if (number instanceof Numeric numeric) {
      return numeric;
    }
    return new Numeric(
        number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf((Long) number), 0);
  }

  public boolean isFinite() {
    return finite != null;
  }

  /** The ordinary number that it is. */
  public BigDecimal decimal() {
    if (finite == null) {
      throw new BadValue(this + " is not a finite number");
    }
    return finite;
  }

  public double doubleValue() {
    return finite == null ? special : finite.doubleValue();
  }

  /** As in PostgreSQL, NaN equals itself and is the greatest. */
  @Override
  public int compareTo(Numeric other) {
    return finite != null && other.finite != null
        ? finite.compareTo(other.finite)
        : Double.compare(special, other.special);
  }

  @Override
  public String toString() {
    return isFinite() ? requireNonNull(finite).toPlainString() : Double.toString(special);
  }
}
