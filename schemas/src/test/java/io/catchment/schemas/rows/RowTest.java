package io.catchment.schemas.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ColumnType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RowTest {
  private static ColumnType nanos(Kind kind) {
    return new ColumnType(kind, 9, 0);
  }

  static Stream<Arguments> stored() {
    return Stream.of(
        Arguments.of(ColumnType.INT, null, "00"),
        Arguments.of(ColumnType.BOOLEAN, true, "0201"),
        Arguments.of(ColumnType.INT, 0L, "0200"),
        Arguments.of(ColumnType.INT, 128L, "030080"),
        Arguments.of(ColumnType.INT, -128L, "0280"),
        Arguments.of(ColumnType.BIGINT, Long.MIN_VALUE, "098000000000000000"),
        Arguments.of(ColumnType.decimal(5, 2), new BigDecimal("-19.99"), "03f831"),
        Arguments.of(ColumnType.DOUBLE, 1.5, "093ff8000000000000"),
        Arguments.of(ColumnType.STRING, "", "01"),
        Arguments.of(ColumnType.STRING, "é😀", "07c3a9f09f9880"),
        Arguments.of(ColumnType.STRING, "a".repeat(127), "8001" + "61".repeat(127)),
        Arguments.of(ColumnType.BYTES, new byte[] {0, -1}, "0300ff"),
        Arguments.of(ColumnType.DATE, LocalDate.of(1969, 12, 31), "02ff"),
        Arguments.of(nanos(Kind.TIME), LocalTime.of(0, 0, 1), "053b9aca00"),
        Arguments.of(nanos(Kind.TIMESTAMP), LocalDateTime.of(1970, 1, 1, 0, 0, 2, 3), "0502020203"),
        Arguments.of(nanos(Kind.TIMESTAMPTZ), Instant.ofEpochSecond(-1, 1), "0502ff0201"));
  }

  /** These bytes are in users' checkpoints. */
  @ParameterizedTest
  @MethodSource("stored")
  void keepsItsStoredFormat(ColumnType type, Object value, String hex) {
    assertThat(new RowWriter().value(value).build()).hasToString(hex);
    assertThat(new Row(HexFormat.of().parseHex(hex)).reader().value(type)).isEqualTo(value);
  }

  /**
   * The hash places stored keys in key groups. The first factor is CRC-32C's published check value.
   */
  @Test
  void keepsItsHash() {
    assertThat(new Row("123456789".getBytes(UTF_8)).hashCode())
        .isEqualTo((int) (0xe3069283L * 0x9e3779b1));
  }

  /** Rows thrown at random into ten times as many slots fill 95% of their number. */
  @Test
  void aSeededHashSpreadsRowsThatDifferInOneByteOrInLength() {
    List<Row> rows = new ArrayList<>();
    for (int length = 0; length <= 20; length++) {
      rows.add(new Row(new byte[length]));
      for (int at = 0; at < length; at++) {
        for (int value = 8; value < 256; value += 8) {
          byte[] bytes = new byte[length];
          bytes[at] = (byte) value;
          rows.add(new Row(bytes));
        }
      }
    }
    for (long seed :
        LongStream.concat(LongStream.of(0, 1, -1), new Random(1).longs(30)).toArray()) {
      for (int shift : new int[] {0, 16}) {
        long slots =
            rows.stream().map(row -> (row.hash(seed) >> shift) & 0xffff).distinct().count();
        assertThat(slots).as("seed %d", seed).isGreaterThan(rows.size() * 93L / 100);
      }
    }
  }

  @Test
  void givesEqualValuesEqualBytes() {
    assertThat(Row.of(-0.0)).isEqualTo(Row.of(0.0));
    assertThat(Row.of(Double.longBitsToDouble(0x7ff8000000000001L))).isEqualTo(Row.of(Double.NaN));
    assertThat(Row.of(7)).isEqualTo(Row.of(7L));
  }

  @Test
  void readsIntegersOfEveryLengthBack() {
    var random = new Random(1);
    for (int i = 0; i < 10_000; i++) {
      long number = random.nextLong() >> random.nextInt(64);
      Row row = Row.of(number, "next");
      assertThat(row.reader().integer()).isEqualTo(number);
      assertThat(row.reader().bytes()).isEqualTo(BigInteger.valueOf(number).toByteArray());
      assertThat(new Fields(2).of(row).at(1).text()).isEqualTo("next");
    }
  }
}
