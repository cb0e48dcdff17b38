package io.catchment.jobs.expr;

import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Set;

/** Functions of dates and times. An instant is read in UTC. */
public final class Times {
  /** What EXTRACT can give. */
  public static final Set<String> FIELDS =
      Set.of(
          "YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DOW", "ISODOW", "DOY", "HOUR", "MINUTE",
          "SECOND", "EPOCH");

  /** What a time can be cut down to. */
  public static final Set<String> UNITS =
      Set.of("YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND");

  private Times() {}

  static Object extract(String field, Object value, ColumnType type) {
    LocalDateTime time = local(value);
    long whole =
        switch (field) {
          case "YEAR" -> time.getYear();
          case "QUARTER" -> time.get(IsoFields.QUARTER_OF_YEAR);
          case "MONTH" -> time.getMonthValue();
          case "WEEK" -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
          case "DAY" -> time.getDayOfMonth();
          case "DOW" -> time.getDayOfWeek().getValue() % 7;
          case "ISODOW" -> time.getDayOfWeek().getValue();
          case "DOY" -> time.getDayOfYear();
          case "HOUR" -> time.getHour();
          case "MINUTE" -> time.getMinute();
          case "SECOND" -> time.getSecond();
          case "EPOCH" -> time.toEpochSecond(ZoneOffset.UTC);
          default -> throw new IllegalArgumentException(field);
        };
    return Values.fit(whole, type);
  }

  static Object truncate(String unit, Object value) {
    LocalDateTime time = local(value);
    LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
    LocalDateTime cut =
        switch (unit) {
          case "YEAR" -> day.withDayOfYear(1);
          case "QUARTER" -> day.with(IsoFields.DAY_OF_QUARTER, 1);
          case "MONTH" -> day.withDayOfMonth(1);
          case "WEEK" -> day.with(DayOfWeek.MONDAY);
          default -> time.truncatedTo(ChronoUnit.valueOf(unit + "S"));
        };
    if (value instanceof LocalDate) {
      return cut.toLocalDate();
    } else if (value instanceof LocalTime) {
      return cut.toLocalTime();
    }
    return value instanceof Instant ? cut.toInstant(ZoneOffset.UTC) : cut;
  }

  static Object add(Object value, long amount, ChronoUnit unit, ColumnType type) {
    try {
      return as(type, local(value).plus(amount, unit));
    } catch (DateTimeException | ArithmeticException e) {
      throw outOfRange();
    }
  }

  static Object between(String unit, Object from, Object to, ColumnType type) {
    long count =
        (unit.equals("QUARTER") ? IsoFields.QUARTER_YEARS : ChronoUnit.valueOf(unit + "S"))
            .between(local(from), local(to));
    return Arithmetic.rounded(BigDecimal.valueOf(count), type);
  }

  static LocalDateTime local(Object value) {
    if (value instanceof LocalDate date) {
      return date.atStartOfDay();
    } else if (value instanceof LocalTime time) {
      return time.atDate(LocalDate.EPOCH);
    }
    return value instanceof Instant instant
        ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
        : (LocalDateTime) value;
  }

  /** The time as {@code type}, rounded to its precision. */
  static Object as(ColumnType type, LocalDateTime time) {
    long tick = type.hasTimeOfDay() ? type.tickNanos() : 1;
    long nanos = time.getLong(ChronoField.NANO_OF_SECOND);
    LocalDateTime rounded = time.plusNanos((nanos + tick / 2) / tick * tick - nanos);
    try {
      return Values.fit(
          switch (type.kind()) {
            case DATE -> rounded.toLocalDate();
            case TIME -> rounded.toLocalTime();
            case TIMESTAMP -> rounded;
            default -> rounded.toInstant(ZoneOffset.UTC);
          },
          type);
    } catch (BadValue e) {
      throw outOfRange();
    }
  }

  private static BadValue outOfRange() {
    return new BadValue("the result is outside the years 1 to 9999");
  }
}
