package io.catchment.jobs.run;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.testing.MySqlServer;
import io.catchment.jobs.testing.PostgresServer;
import io.catchment.jobs.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hosts are added to an input's list and taken from it between runs. */
class HostListsIT {
  private static final String PIPELINE =
      """
      name: lists
      epoch: 100ms
      tables: {pg: {columns: {id: INT}, key: id}, my: {columns: {id: INT}, key: id}}
      inputs:
        a: {type: postgres, host: [%s], database: postgres, user: catchment, password: "${PG}", tables: [pg], source: "{host}"}
        b: {type: mysql, host: [%s], database: lists, user: cdc, password: "${MY}", tables: [my]}
      views:
        pg_ids: {sql: "SELECT id FROM pg"}
        my_ids: {sql: "SELECT id FROM my"}
      """;

  @AutoClose private final PostgresServer pg1 = PostgresServer.start();
  @AutoClose private final PostgresServer pg2 = PostgresServer.start();
  @AutoClose private final MySqlServer my2 = MySqlServer.start();
  private final List<PostgresServer> postgres = List.of(pg1, pg2);
  private final List<MySqlServer> mysql = List.of(MySqlServer.shared(), my2);

  @TempDir Path folder;

  @Test
  void theViewsHoldTheRowsOfTheListedHosts() {
    for (int host = 0; host < 2; host++) {
      mysql.get(host).execute("CREATE DATABASE lists");
      execute(host, "CREATE TABLE %s (id INT PRIMARY KEY)");
      execute(host, "INSERT INTO %s VALUES (" + host + "), (1" + host + ")");
    }
    runWith(0).expect("0", "10");

    execute(0, "DELETE FROM %s WHERE id = 10");
    runWith(0, 1).expect("0", "1", "11");

    runWith(1).expect("1", "11");
    assertThat(pg1.texts("postgres", "SELECT slot_name FROM pg_replication_slots")).isEmpty();

    execute(0, "UPDATE %s SET id = 20");
    runWith(1, 0).expect("1", "11", "20");
  }

  private void execute(int host, String statement) {
    postgres.get(host).execute("postgres", statement.formatted("pg"));
    mysql.get(host).execute(statement.formatted("lists.my"));
  }

  private Finished runWith(Integer... hosts) {
    String pipeline =
        PIPELINE.formatted(
            Stream.of(hosts)
                .map(host -> "'127.0.0.1:" + postgres.get(host).port() + "'")
                .collect(joining(", ")),
            Stream.of(hosts)
                .map(host -> "'" + mysql.get(host).address() + "'")
                .collect(joining(", ")));
    Workspace shop =
        new Workspace(folder, pipeline)
            .set("PG", PostgresServer.PASSWORD)
            .set("MY", MySqlServer.PASSWORD);
    shop.cli("run", "--once", "--fail-on=problems").succeeds();
    return new Finished(shop);
  }

  private record Finished(Workspace shop) {
    void expect(String... ids) {
      assertThat(shop.show("pg_ids")).containsExactlyInAnyOrder(ids);
      assertThat(shop.show("my_ids")).containsExactlyInAnyOrder(ids);
    }
  }
}
