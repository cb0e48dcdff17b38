package io.catchment.schemas.types;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;

/**
 * The dates and timestamps {@code infinity} and {@code -infinity}. They are held as the greatest
 * and least value of their Java class, so they are stored and ordered like any other.
 */
public final class Infinity {
  private Infinity() {}

  /** Of a DATE, TIMESTAMP or TIMESTAMPTZ, with the sign given. */
  public static Object of(ColumnType type, int sign) {
    return switch (type.kind()) {
      case DATE -> sign > 0 ? LocalDate.MAX : LocalDate.MIN;
      case TIMESTAMP -> sign > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
      case TIMESTAMPTZ -> sign > 0 ? Instant.MAX : Instant.MIN;
      default -> throw new BadValue("is infinite, which " + type + " cannot hold");
    };
  }

  /** 1 for infinity, -1 for -infinity, and 0 for any other value of any type. */
  public static int sign(Object value) {
    if (value instanceof LocalDate) {
      return sign(value, LocalDate.MIN, LocalDate.MAX);
    } else if (value instanceof LocalDateTime) {
      return sign(value, LocalDateTime.MIN, LocalDateTime.MAX);
    }
    return value instanceof Instant ? sign(value, Instant.MIN, Instant.MAX) : 0;
  }

  /** The sign of the infinity that the text names, or 0. */
  public static int signOfText(String text) {
    if (text.equalsIgnoreCase("infinity") || text.equalsIgnoreCase("+infinity")) {
      return 1;
    }
    return text.equalsIgnoreCase("-infinity") ? -1 : 0;
  }

  public static String text(int sign) {
    return sign > 0 ? "infinity" : "-infinity";
  }

  private static int sign(Object value, Object least, Object greatest) {
    return value.equals(greatest) ? 1 : value.equals(least) ? -1 : 0;
  }
}
