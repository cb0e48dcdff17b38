package io.catchment.jobs.intake;

import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ValueText;
import io.catchment.schemas.types.Values;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Debezium's dates and times as numbers. The unit comes from the schema or the declared type. */
final class TimeNumbers {
  private TimeNumbers() {}

  /** Null if the logical type is not one of a date or time. */
  static @Nullable Object bySchema(String logicalType, String number) {
    try {
      return switch (logicalType) {
        case "Date" -> LocalDate.ofEpochDay(whole(number));
        case "Time" -> time(number, ChronoUnit.MILLIS);
        case "MicroTime" -> time(number, ChronoUnit.MICROS);
        case "NanoTime" -> time(number, ChronoUnit.NANOS);
        case "Timestamp" -> moment(number, ChronoUnit.MILLIS);
        case "MicroTimestamp" -> moment(number, ChronoUnit.MICROS);
        case "NanoTimestamp" -> moment(number, ChronoUnit.NANOS);
        default -> null;
      };
    } catch (DateTimeException | ArithmeticException e) {
      throw new BadValue("is out of range for a " + logicalType);
    }
  }

  static Object byDeclaration(ColumnType type, String number) {
    ChronoUnit unit =
        type.precision() <= 3
            ? ChronoUnit.MILLIS
            : type.precision() <= ColumnType.MICROS ? ChronoUnit.MICROS : ChronoUnit.NANOS;
    try {
      return Values.fit(
          switch (type.kind()) {
            case DATE -> LocalDate.ofEpochDay(whole(number));
            case TIME -> time(number, unit);
            case TIMESTAMP -> moment(number, unit);
            default -> moment(number, unit).toInstant(ZoneOffset.UTC);
          },
          type);
    } catch (DateTimeException | ArithmeticException | BadValue e) {
      throw new BadValue(
          type.kind() == ColumnType.Kind.DATE
              ? "is not a DATE in days since 1970. For another unit, declare TIMESTAMP(3), (6) or (9)"
              : "is not a %s in %s. Declare the unit: %s(3), (6) or (9)"
                  .formatted(type, Names.fold(unit.toString()), type.kind()));
    }
  }

  private static LocalTime time(String number, ChronoUnit unit) {
    return LocalTime.ofNanoOfDay(Duration.of(whole(number), unit).toNanos());
  }

  private static LocalDateTime moment(String number, ChronoUnit unit) {
    return LocalDate.EPOCH.atStartOfDay().plus(whole(number), unit);
  }

  private static long whole(String number) {
    return (Long) ValueText.parse(number, ColumnType.BIGINT);
  }
}
