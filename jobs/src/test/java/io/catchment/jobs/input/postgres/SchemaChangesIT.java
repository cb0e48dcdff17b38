package io.catchment.jobs.input.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.testing.PostgresServer;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A change to a table either disturbs nothing, or halts the job and is named. */
class SchemaChangesIT extends WithItems {
  @AutoClose private static final PostgresServer SERVER = PostgresServer.start();

  @Override
  PostgresServer server() {
    return SERVER;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ALTER TABLE items DROP price; INSERT INTO items VALUES (2) | "price"
          ALTER TABLE items DROP price                               | "price"
          """)
  void aDroppedColumnHaltsTheRun(String change, String reason) throws Exception {
    run.start().catchUp();

    database.run(change);

    assertThat(run.halt()).contains("pipeline.yaml:3", reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ALTER TABLE items ALTER price TYPE text                   | has type text
          ALTER TABLE items ALTER price TYPE numeric                | BIGINT cannot hold
          ALTER TABLE items DROP price, ADD price int               | was replaced
          ALTER TABLE items RENAME TO goods                         | was renamed
          DROP TABLE items; CREATE TABLE items (id int PRIMARY KEY) | was replaced
          ALTER PUBLICATION {slot} DROP TABLE items                 | was taken out
          """)
  void aChangeThatTheLogIsSilentAboutHaltsARestore(String change, String reason) throws Exception {
    String savepoint = runOnce();

    database.run(change.replace("{slot}", database.name));

    assertThat(restore(savepoint).halt()).contains(reason);
  }

  @Test
  void aWiderTypeHaltsTheRunBeforeItsRows() throws Exception {
    run.start().catchUp();
    var events = new AtomicInteger();
    run.onEvent = event -> events.incrementAndGet();

    database.run("ALTER TABLE items ALTER price TYPE numeric(30); UPDATE items SET price = 1e25");

    assertThat(run.halt()).contains("column \"price\" of public.items", "BIGINT cannot hold");
    assertThat(events).hasValue(0);
  }

  @Test
  void aRestoreGoesOnOnceTheOldTypeIsBack() throws Exception {
    String savepoint = runOnce();
    database.run(
        "ALTER TABLE items ALTER price TYPE numeric",
        "UPDATE items SET price = 12",
        "ALTER TABLE items ALTER price TYPE int");

    restore(savepoint).catchUp();

    assertThat(run.mirror.rows("items")).isEqualTo(database.rows("SELECT * FROM items"));
  }

  @Test
  void newColumnsAndTablesThatComeAndGoDisturbNothing() throws Exception {
    database.run("CREATE TABLE items_old (LIKE items INCLUDING ALL)");
    String savepoint = runOnce();
    database.run(
        "ALTER TABLE items ADD note text DEFAULT 'x', ALTER price TYPE bigint",
        "UPDATE items SET price = 12",
        "DROP TABLE items_old",
        "CREATE TABLE items_new AS SELECT * FROM items");

    assertThat(database.inlet().check(true)).isEmpty();
    restore(savepoint).catchUp();

    assertThat(run.mirror.rows("items")).isEqualTo(database.rows("SELECT id, price FROM items"));
    assertThat(run.remarks.toString()).contains("items_old was dropped", "items_new came after");
  }
}
