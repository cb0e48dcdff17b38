package io.catchment.jobs.input.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.cli.Cli;
import io.catchment.jobs.testing.Workspace;
import io.catchment.schemas.pipeline.Secret;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteTest {
  @TempDir Path folder;

  private Workspace workspace(String input) {
    return new Workspace(
        folder,
        """
        name: p
        epoch: 50ms
        tables:
          t:
            columns: {id: BIGINT, ok: BOOLEAN, d: "DECIMAL(6,2)", f: DOUBLE, s: STRING, b: BYTES, at: TIMESTAMP}
            key: id
        inputs:
          db: {type: jdbc, every: 20ms, %s}
        views:
          v: {sql: "SELECT _source AS origin, t.* FROM t"}
        """
            .formatted(input));
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection(
                "jdbc:sqlite:" + folder.resolve("shop.db") + "?busy_timeout=60000");
        var statement = connection.createStatement()) {
      statement.executeUpdate("BEGIN IMMEDIATE; " + sql + "; COMMIT");
    }
  }

  @Test
  void followsShardsThroughAnOutage() throws Exception {
    execute(
        """
        CREATE TABLE t_1 (id INTEGER, ok, d NUMERIC, f REAL, s TEXT, b BLOB, at TEXT);
        CREATE TABLE t_2 AS SELECT * FROM t_1;
        INSERT INTO t_1 VALUES (-9223372036854775808, 1, 9999.99, 1.7976931348623157e308, 'é😀', x'00ff', '0001-01-01 00:00:00');
        INSERT INTO t_1 (id) VALUES (2);
        INSERT INTO t_2 (id, s) VALUES (2, x'00')""");
    var workspace =
        workspace("url: 'jdbc:sqlite:shop.db', source: '{database}/{table}', tables: {t: 't_*'}");
    try (var run = workspace.start(2)) {
      Workspace.awaitRead(run, 2);
      Files.move(folder.resolve("shop.db"), folder.resolve("away.db"));
      awaitProblems(workspace, "shop.t_2 rejected_rows", "shop.db unreachable");
      Files.move(folder.resolve("away.db"), folder.resolve("shop.db"));
      execute(
          """
          DELETE FROM t_1 WHERE id = 2;
          INSERT INTO t_2 VALUES (9223372036854775807, 'false', -0.01, 0.1, '', x'', '9999-12-31T23:59:59.999999')""");
      Workspace.awaitRead(run, 4);
      assertThat(workspace.show("v", "origin", "id", "ok", "d", "f", "s", "b", "at"))
          .containsExactlyInAnyOrder(
              "shop/t_1 -9223372036854775808 true 9999.99 1.7976931348623157E308 é😀 AP8= 0001-01-01T00:00:00",
              "shop/t_2 9223372036854775807 false -0.01 0.1   9999-12-31T23:59:59.999999");
      execute(
          """
          DROP TABLE t_2;
          CREATE TABLE t_3 AS SELECT * FROM t_1;
          ALTER TABLE t_1 DROP COLUMN f""");
      awaitProblems(workspace, "shop.t_1 unreadable");
      Workspace.stop(run);
    }
    assertThat(workspace.show("v", "origin")).containsExactlyInAnyOrder("shop/t_1", "shop/t_3");
    assertThat(workspace.show("rejected", "reason")).singleElement().asString().contains("a BLOB");

    Files.move(folder.resolve("shop.db"), folder.resolve("away.db"));
    Cli down = workspace.once(1);
    assertThat(down.status()).isEqualTo(1);
    assertThat(down.err()).contains("input \"db\"", "unreachable");
    Files.move(folder.resolve("away.db"), folder.resolve("shop.db"));
    execute("DROP TABLE t_1; DROP TABLE t_3");
    assertThat(workspace.once(1).succeeds().err()).contains("no table matches \"t_*\"");
    assertThat(workspace.show("v")).isEmpty();
    assertThat(workspace.show("problems", "kind")).isEmpty();
  }

  private static void awaitProblems(Workspace workspace, String... problems) {
    workspace.awaitShown("problems", List.of("origin", "kind"), problems);
  }

  @Test
  void checkSaysWhatToFix() throws Exception {
    workspace("url: 'jdbc:sqlite:shop.db'").cli("check").refuses("cannot connect");
    assertThat(folder.resolve("shop.db")).doesNotExist();
    execute("CREATE TABLE tt (id)");
    workspace("url: 'jdbc:sqlite:shop.db'")
        .cli("check")
        .refuses("no table \"t\". Did you mean \"tt\"?");
    workspace("url: 'jdbc:sqlite:shop.db', detect: trigger")
        .cli("check")
        .refuses("Use \"detect: poll\"");
    workspace("url: 'jdbc:unheard:x'").cli("check").refuses("jdbc:unheard:", "CATCHMENT_DRIVERS");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://db/erp?user=u&password=s3%40cret&ssl=true",
        "jdbc:sqlserver://db;user=u;Password={s3@cret};encrypt=true",
        "jdbc:mysql://u:s3%40cret@db/erp",
        "jdbc:oracle:thin:u/\"s3@cret\"@db:1521/erp"
      })
  void aPasswordInTheUrlIsASecret(String url) {
    var pipeline = workspace("url: '" + url + "'").plan().pipeline();
    assertThat(pipeline.secrets()).contains(new Secret("s3@cret"));
    assertThat(pipeline.toString()).doesNotContain("cret");
  }
}
