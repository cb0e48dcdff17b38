package io.catchment.jobs.input.postgres;

import io.catchment.schemas.types.ColumnType;
import org.postgresql.core.Oid;

/**
 * The type of a column, with any domain resolved.
 *
 * @param modifier PostgreSQL's encoding of its length or precision; -1 for none
 */
record SqlType(long oid, int modifier) {
  private static final double UNBOUNDED = Double.POSITIVE_INFINITY;
  private static final double DIGITS_PER_BIT = Math.log10(2);

  /** A DOUBLE gives back every decimal number of this many digits. */
  private static final int DOUBLE_DIGITS = 15;

  /** The modifier of a numeric is its precision and signed scale, plus this. */
  private static final int HEADER = 4;

  Form form() {
    return Form.of(oid);
  }

  /** Whether it has values that neither the earlier type nor the declared one can hold. */
  boolean outgrows(SqlType earlier, ColumnType declared) {
    return switch (declared.kind()) {
      case INT -> exceeds(earlier, 31 * DIGITS_PER_BIT, 0);
      case BIGINT -> exceeds(earlier, 63 * DIGITS_PER_BIT, 0);
      case DECIMAL -> exceeds(earlier, declared.precision() - declared.scale(), declared.scale());
      case DOUBLE ->
          form() != Form.FLOAT && digits() + decimals() > DOUBLE_DIGITS && exceeds(earlier, 0, 0);
      case TIME, TIMESTAMP, TIMESTAMPTZ -> exceeds(earlier, UNBOUNDED, declared.precision());
      case BOOLEAN, NUMERIC, STRING, BYTES, DATE -> false;
    };
  }

  /** Whether the change from the earlier type has rounded values, which the log does not show. */
  boolean rounds(SqlType earlier) {
    return decimals() < earlier.decimals()
        || (form() == Form.DATE && earlier.form() == Form.TIMESTAMP)
        || (oid == Oid.FLOAT4 && earlier.oid != Oid.FLOAT4 && earlier.oid != Oid.INT2);
  }

  private boolean exceeds(SqlType earlier, double digits, double decimals) {
    return digits() > Math.max(digits, earlier.digits())
        || decimals() > Math.max(decimals, earlier.decimals());
  }

  /** Before the point, as the logarithm of the least number that it cannot hold. */
  private double digits() {
    return switch ((int) oid) {
      case Oid.INT2 -> 15 * DIGITS_PER_BIT;
      case Oid.INT4 -> 31 * DIGITS_PER_BIT;
      case Oid.OID -> 32 * DIGITS_PER_BIT;
      case Oid.INT8 -> 63 * DIGITS_PER_BIT;
      case Oid.NUMERIC -> modifier < 0 ? UNBOUNDED : ((modifier - HEADER) >> 16) - decimals();
      default -> UNBOUNDED;
    };
  }

  /** After the point, or after the second. */
  private double decimals() {
    return switch (form()) {
      case INTEGER, DATE -> 0;
      case NUMERIC -> modifier < 0 ? UNBOUNDED : (((modifier - HEADER) & 0x7ff) ^ 0x400) - 0x400;
      case TIME, TIMESTAMP, INSTANT -> modifier < 0 ? ColumnType.MICROS : modifier;
      default -> UNBOUNDED;
    };
  }
}
