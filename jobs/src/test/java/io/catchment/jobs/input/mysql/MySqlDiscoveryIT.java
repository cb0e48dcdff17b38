package io.catchment.jobs.input.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.testing.MySqlServer;
import io.catchment.jobs.testing.Workspace;
import io.catchment.schemas.pipeline.Table;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The columns that a pipeline leaves out, on MySQL. */
class MySqlDiscoveryIT extends OnMySql {
  @ParameterizedTest
  @ValueSource(
      strings = {"type: mysql, host: '%s', database: %s", "type: jdbc, url: 'jdbc:mysql://%s/%s'"})
  void textHasItsCollationAndAnEnumItsLabels(String input) throws SQLException {
    sql(
        """
        CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(9), b CHAR(2) COLLATE utf8mb4_bin,
          c TEXT COLLATE latin1_swedish_ci, d ENUM('z', 'it''s (a, b)', '${X}'), e SET('a', 'b'),
          f FLOAT, g INT AS (id + 1) STORED, h VARBINARY(3), j JSON) COLLATE utf8mb4_general_ci
        """);
    String pipeline =
        """
        name: p
        tables: {t: {}}
        inputs: {db: {%s, user: admin, password: "%s"}}
        """
            .formatted(input.formatted(SERVER.address(), db), MySqlServer.PASSWORD);
    Table table = new Workspace(folder, pipeline).plan().pipeline().table("t");
    assertThat(table.generated()).isEmpty();
    assertThat(table.columns())
        .map(column -> table.sqlType(column).toString())
        .containsExactly(
            "INT",
            "VARCHAR(9) COLLATE utf8mb4_general_ci",
            "CHAR(2) COLLATE utf8mb4_bin",
            "STRING COLLATE latin1_swedish_ci",
            "ENUM('z', 'it''s (a, b)', '${X}') COLLATE utf8mb4_general_ci",
            "STRING COLLATE utf8mb4_general_ci",
            "DOUBLE",
            "INT",
            "BYTES",
            SERVER.isMariaDb() ? "STRING COLLATE utf8mb4_bin" : "JSONB");
  }
}
