package io.catchment.schemas.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catchment.schemas.types.ColumnType.Kind;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTextTest {
  @Test
  void timesAreWrittenAsTheIsoFormattersDo() {
    var random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      long unit = (long) Math.pow(10, random.nextInt(10)) * (random.nextInt(4) == 0 ? 60 : 1);
      var time = LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L) / unit * unit);
      var moment = LocalDate.ofEpochDay(random.nextLong(-1_000_000, 4_000_000)).atTime(time);
      String expected = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment);

      assertThat(ValueText.of(time)).isEqualTo(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
      assertThat(ValueText.of(moment)).isEqualTo(expected);
      assertThat(ValueText.of(moment.toInstant(ZoneOffset.UTC))).isEqualTo(expected + "Z");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "INT, 0, 0, 1.0, 1",
    "INT, 0, 0, -2147483648, -2147483648",
    "BIGINT, 0, 0, 9007199254740993, 9007199254740993",
    "DECIMAL, 4, 2, 0.1, 0.10",
    "DECIMAL, 4, 2, 1.500, 1.50",
    "DECIMAL, 2, 2, 0e9, 0.00",
    "DOUBLE, 0, 0, -Infinity, -Infinity",
    "BOOLEAN, 0, 0, T, true",
    "DATE, 0, 0, 0001-01-01, 0001-01-01",
    "TIME, 6, 0, 08:30, 08:30:00",
    "TIMESTAMP, 6, 0, 2026-03-01 08:30:00.120, 2026-03-01T08:30:00.12",
    "TIMESTAMP, 9, 0, 9999-12-31T23:59:59.999999999, 9999-12-31T23:59:59.999999999",
    "TIMESTAMPTZ, 6, 0, 2026-03-01T09:30:00+01, 2026-03-01T08:30:00Z",
    "TIMESTAMPTZ, 6, 0, 2026-03-01 14:00:00+05:30, 2026-03-01T08:30:00Z",
    "TIMESTAMPTZ, 6, 0, 2026-03-01T14:00:00+0530, 2026-03-01T08:30:00Z",
    "BYTES, 0, 0, AP8=, AP8=",
  })
  void readsWhatATypeHolds(Kind kind, int precision, int scale, String given, String text) {
    assertThat(ValueText.of(ValueText.parse(given, new ColumnType(kind, precision, scale))))
        .isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "INT, 0, 0, 2147483648, out of range",
    "INT, 0, 0, 1.5, not a whole number",
    "BIGINT, 0, 0, 9223372036854775808, out of range",
    "BIGINT, 0, 0, 1e999999999, out of range",
    "DECIMAL, 4, 2, 100, out of range",
    "DECIMAL, 4, 2, 1.005, more decimals",
    "DECIMAL, 4, 2, 1e-999999999, more decimals",
    "DOUBLE, 0, 0, 1e400, out of range",
    "DOUBLE, 0, 0, 1d, not a valid",
    "BOOLEAN, 0, 0, 2, neither",
    "DATE, 0, 0, 2026-02-30, not a valid",
    "DATE, 0, 0, +10000-01-01, years 1 to 9999",
    "TIMESTAMP, 3, 0, 2026-03-01T08:30:00.0001, more digits",
    "TIMESTAMP, 6, 0, 2026-03-01T08:30:00+01:00, has a time zone",
    "TIMESTAMP, 6, 0, 2026-03-01T25:00:00, not a valid",
    "TIMESTAMPTZ, 6, 0, 2026-03-01T08:30:00, no time zone",
    "TIMESTAMPTZ, 6, 0, +999999999-12-31T23:59:59-18:00, years 1 to 9999",
    "TIMESTAMPTZ, 6, 0, -999999999-01-01T00:00:00+18:00, years 1 to 9999",
    "TIMESTAMPTZ, 6, 0, 0001-01-01T00:00:00+00:01, years 1 to 9999",
  })
  void refusesWhatItWouldHaveToChange(
      Kind kind, int precision, int scale, String given, String reason) {
    assertThatThrownBy(() -> ValueText.parse(given, new ColumnType(kind, precision, scale)))
        .isInstanceOf(BadValue.class)
        .hasMessageContaining(reason);
  }

  @Test
  void ordersTextByCodePoint() {
    assertThat(Values.compare("\uffff", "😀")).isNegative();
  }
}
