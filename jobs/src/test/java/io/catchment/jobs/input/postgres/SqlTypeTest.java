package io.catchment.jobs.input.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.schemas.types.ColumnType;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.core.Oid;

class SqlTypeTest {
  @ParameterizedTest
  @CsvSource({
    "int2, int4, INT, fits",
    "int4, int8, INT, outgrows",
    "int4, int8, BIGINT, fits",
    "int8, int8, INT, fits",
    "int8, int4, INT, fits",
    "int4, oid, INT, outgrows",
    "int4, numeric 9 0, INT, fits",
    "int4, numeric 10 0, INT, outgrows",
    "numeric 4 -5, numeric 5 -5, INT, outgrows",
    "int4, numeric 12 2, BIGINT, outgrows",
    "int4, numeric 12 2, DECIMAL 12 2, fits",
    "int4, numeric 12 2, DOUBLE, fits",
    "int4, int8, DOUBLE, outgrows",
    "int4, float8, DOUBLE, fits",
    "int4, float4, DOUBLE, rounds",
    "int4, int8, STRING, fits",
    "numeric 8 2, numeric 10 2, DECIMAL 10 2, fits",
    "numeric 8 2, numeric 11 2, DECIMAL 10 2, outgrows",
    "numeric 8 2, numeric 9 3, DECIMAL 10 2, outgrows",
    "numeric 8 2, numeric, DECIMAL 10 2, outgrows",
    "numeric, numeric, DECIMAL 10 2, fits",
    "numeric 8 2, numeric 8 1, DECIMAL 10 2, rounds",
    "float4, float8, DOUBLE, fits",
    "float8, float4, DOUBLE, rounds",
    "timestamp 3, timestamp, TIMESTAMP 3, outgrows",
    "timestamp 3, timestamp, TIMESTAMP 6, fits",
    "timestamp, timestamp 0, TIMESTAMP 6, rounds",
    "timestamp 0, date, TIMESTAMP 6, rounds",
    "date, timestamp, TIMESTAMP 6, fits",
    "varchar 9, text, STRING, fits"
  })
  void aChangeOfTypeIsJudged(String from, String to, String declared, String verdict)
      throws Exception {
    String[] words = (declared + " 0 0").split(" ", -1);
    var type =
        new ColumnType(
            ColumnType.Kind.valueOf(words[0]),
            Integer.parseInt(words[1]),
            Integer.parseInt(words[2]));

    assertThat(type(to).rounds(type(from))).isEqualTo(verdict.equals("rounds"));
    assertThat(type(to).outgrows(type(from), type)).isEqualTo(verdict.equals("outgrows"));
  }

  private static SqlType type(String text) throws SQLException {
    String[] words = text.split(" ", -1);
    int modifier =
        switch (words.length) {
          case 1 -> -1;
          case 2 -> Integer.parseInt(words[1]);
          default ->
              ((Integer.parseInt(words[1]) << 16) | (Integer.parseInt(words[2]) & 0x7ff)) + 4;
        };
    return new SqlType(Oid.valueOf(words[0]), modifier);
  }
}
