package io.catchment.jobs.input.postgres;

import static io.catchment.schemas.types.ColumnType.BIGINT;
import static io.catchment.schemas.types.ColumnType.STRING;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.testing.PostgresServer;
import io.catchment.schemas.types.Column;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;

/** Whatever happens meanwhile, the events fold to the database's own rows. */
class NoLossIT {
  private static final long SEED = 20_261_225;

  /** Too large and too random to stay in its row. */
  private static final String LARGE =
      "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 300) n)";

  @AutoClose private static final PostgresServer SERVER = PostgresServer.start();
  @AutoClose private Database database;
  @AutoClose private Run run;
  @TempDir private Path folder;

  @BeforeEach
  void declareAccounts() throws SQLException {
    database = new Database(SERVER);
    database.run("CREATE TABLE accounts (id bigint PRIMARY KEY, balance bigint, note text)");
    database.declare(
        "accounts",
        new Column("id", BIGINT),
        new Column("balance", BIGINT),
        new Column("note", STRING));
    run = new Run(database.inlet());
  }

  @Test
  void writesDuringTheSnapshotArrive() throws Exception {
    insertAccounts(1, 70_000);
    database.run("UPDATE accounts SET note = id || " + LARGE + " WHERE id > 69990");
    try (Connection open = database.connect()) {
      open.setAutoCommit(false);
      // The fetcher is a few chunks ahead of the first event, and far from the last chunk.
      run.onEvent =
          atEvent(
              1,
              () -> {
                Database.run(open, "UPDATE accounts SET balance = 1 WHERE id IN (5, 69000)");
                database.run(
                    "DELETE FROM accounts WHERE id IN (6, 69001)",
                    "UPDATE accounts SET id = -1 WHERE id = 69991",
                    "UPDATE accounts SET balance = 2 WHERE id = 69992",
                    "DELETE FROM accounts WHERE id = 69992",
                    "UPDATE accounts SET id = 80000 WHERE id = 69993",
                    "UPDATE accounts SET id = 69993 WHERE id = 69994");
              });
      run.start().catchUp();
      assertMirrorsDatabase();

      open.commit();
      awaitLog();
      assertMirrorsDatabase();
    }
  }

  @Test
  void aSnapshotResumesWhereItsCheckpointLeftIt() throws Exception {
    insertAccounts(1, 100_000);
    var events = new AtomicInteger();
    run.onEvent =
        event -> {
          int count = events.incrementAndGet();
          if (count == 1) {
            database.run("DELETE FROM accounts WHERE id % 1000 = 1");
          }
          if (run.attempts.get() == 1) {
            dawdle(count);
          }
        };
    var withRows = new AtomicInteger();
    run.onCheckpoint =
        rows -> {
          if (!rows.rows("accounts").isEmpty() && withRows.incrementAndGet() == 3) {
            events.set(1);
            fail();
          }
        };
    run.start().catchUp();

    assertMirrorsDatabase();
    assertThat(run.attempts).hasValueGreaterThan(1);
    assertThat(events).hasValueLessThan(100_000);
  }

  @Test
  void aSnapshotOfSeveralTablesResumesFromASavepoint() throws Exception {
    insertAccounts(1, 100_000);
    database.run("CREATE TABLE branches (id int PRIMARY KEY)", "INSERT INTO branches VALUES (1)");
    database.declare("branches", new Column("id", BIGINT));
    var events = new AtomicInteger();
    run = new Run(database.inlet());
    run.onEvent = event -> dawdle(events.incrementAndGet());
    run.start().until(() -> events.get() > 0);
    String savepoint = run.stop(folder);
    assertThat(run.caughtUp).isFalse();

    database.run("DELETE FROM accounts WHERE id % 1000 = 1");
    run = new Run(database.inlet()).from(savepoint).start().catchUp();

    assertMirrorsDatabase();
    assertThat(run.mirror.rows("branches")).hasSize(1);
  }

  @Test
  void aFailureBeforeAnyCheckpointStartsOver() throws Exception {
    insertAccounts(1, 10);
    run.onEvent = atEvent(5, NoLossIT::fail);
    run.withoutCheckpoints().start().catchUp();

    assertMirrorsDatabase();
  }

  @Test
  void aLargeCopySurvivesARestartInItsMiddle() throws Exception {
    int rows = 100_000;
    Set<Integer> sizes = ConcurrentHashMap.newKeySet();
    run.onCheckpoint = mirror -> sizes.add(mirror.rows("accounts").size());
    run.onEvent = atEvent(rows / 2, NoLossIT::fail);
    run.start().catchUp();

    try (Connection connection = database.connect()) {
      String lines = IntStream.range(0, rows).mapToObj(i -> i + "\t1\tx\n").collect(joining());
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY accounts FROM STDIN", new StringReader(lines));
    }
    run.until(() -> sizes.contains(rows));

    assertMirrorsDatabase();
    assertThat(run.attempts).hasValueGreaterThan(1);
    assertThat(sizes).isSubsetOf(0, rows);
  }

  @Test
  void noCheckpointSplitsOneOfManyInterleavedTransfers() throws Exception {
    insertAccounts(1, 50);
    run.start().catchUp();
    int before = run.checkpoints.get();
    run.until(() -> run.checkpoints.get() > before + 1);
    Set<Long> totals = ConcurrentHashMap.newKeySet();
    run.onCheckpoint =
        mirror ->
            totals.add(
                mirror.rows("accounts").stream()
                    .mapToLong(row -> Long.parseLong(row.get("balance")))
                    .sum());
    var failNext = new AtomicBoolean();
    run.onEvent =
        event -> {
          if (failNext.getAndSet(false)) {
            fail();
          }
        };

    var done = new AtomicBoolean();
    List<CompletableFuture<Void>> tellers = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      var random = new Random(SEED + i);
      tellers.add(
          CompletableFuture.runAsync(() -> transfer(random, done), t -> new Thread(t).start()));
    }
    try {
      for (int restarts = 0; restarts < 4; restarts++) {
        int checkpoints = run.checkpoints.get();
        int attempts = run.attempts.get();
        run.until(() -> run.checkpoints.get() > checkpoints + 3);
        failNext.set(true);
        run.until(() -> run.attempts.get() > attempts);
      }
    } finally {
      done.set(true);
      tellers.forEach(CompletableFuture::join);
    }
    awaitLog();

    assertMirrorsDatabase();
    assertThat(totals).as("seed %d", SEED).containsExactly(50 * 100L);
  }

  @Test
  void aKeyChangeIsOneUpdateThatLeavesLargeValuesOut() throws Exception {
    database.run("INSERT INTO accounts VALUES (1, 100, " + LARGE + ")");
    run.start().catchUp();
    Queue<JsonNode> events = new ConcurrentLinkedQueue<>();
    run.onEvent = events::add;

    database.run("UPDATE accounts SET id = 2");
    awaitLog();

    JsonNode update = events.element();
    assertThat(update.toString().replaceFirst("\\d{13}", "0"))
        .isEqualToIgnoringWhitespace(
            """
            {"op": "u", "source": {"db": "%s", "schema": "public", "table": "accounts", "ts_ms": 0},
             "before": {"id": 1}, "after": {"id": 2, "balance": 100, "note": "%s"}}
            """
                .formatted(database.name, Mirror.UNAVAILABLE));
    assertMirrorsDatabase();
  }

  @Test
  void aFullReplicaIdentityLeavesNothingOut() throws Exception {
    database.run(
        "ALTER TABLE accounts REPLICA IDENTITY FULL",
        "INSERT INTO accounts VALUES (1, 100, " + LARGE + ")");
    run.start().catchUp();
    Queue<JsonNode> events = new ConcurrentLinkedQueue<>();
    run.onEvent = events::add;

    database.run("UPDATE accounts SET balance = 5");
    awaitLog();

    assertThat(events.element().at("/after/note").asText())
        .isEqualTo(database.value("SELECT " + LARGE));
  }

  @Test
  void aTruncateRemovesEveryRow() throws Exception {
    insertAccounts(1, 10);
    run.start().catchUp();

    database.run("TRUNCATE accounts; INSERT INTO accounts VALUES (11, 1, null)");
    awaitLog();

    assertMirrorsDatabase();
  }

  @Test
  void aRowTooLargeForAnEventLeavesAndIsReported() throws Exception {
    insertAccounts(1, 1);
    run.start().catchUp();

    database.run("UPDATE accounts SET note = repeat('x', " + Arrival.MAX_EVENT_BYTES + ")");
    run.until(() -> run.remarks.stream().anyMatch(Arrival.Unreadable.class::isInstance));

    assertThat(run.mirror.rows("accounts")).isEmpty();
  }

  @Test
  void aRestoredRunCatchesUpWithCommitsThatAreNotFlushedYet() throws Exception {
    insertAccounts(1, 10);
    String savepoint = run.start().catchUp().stop(folder);
    assertThat(run.remarks).containsExactly(new Arrival.CaughtUp());

    database.run("SET synchronous_commit = off", "DELETE FROM accounts WHERE id < 5");
    try (Connection open = database.connect()) {
      open.setAutoCommit(false);
      Database.run(open, "INSERT INTO accounts VALUES (-1, 0, 'never committed')");
      run = new Run(database.inlet()).from(savepoint).start().catchUp();

      assertMirrorsDatabase();
    }
  }

  @Test
  void aLostConnectionIsMadeAgain() throws Exception {
    run.start().catchUp();

    database.run("SELECT pg_terminate_backend(pid) FROM pg_stat_replication");
    insertAccounts(1, 10);
    awaitLog();

    assertMirrorsDatabase();
  }

  @Test
  void aChunkOfAnySizeCanBeStoppedInItsMiddle() throws Exception {
    database.run(
        "CREATE TABLE lines (tenant int, id int, PRIMARY KEY (tenant, id))",
        "INSERT INTO lines SELECT n / 99000, n FROM generate_series(1, 100000) n");
    database.declare(
        "lines",
        Map.of(),
        List.of("tenant", "id"),
        new Column("tenant", BIGINT),
        new Column("id", BIGINT));
    var events = new AtomicInteger();
    run = new Run(database.inlet());
    run.onEvent = event -> dawdle(events.incrementAndGet());
    run.start().until(() -> events.get() > 0);
    String savepoint = run.stop(folder);
    assertThat(events).hasValueLessThan(90_000);

    database.run("DELETE FROM lines WHERE id % 1000 = 1");
    run = new Run(database.inlet()).from(savepoint).start().catchUp();

    assertThat(new HashSet<>(run.mirror.rows("lines")))
        .isEqualTo(new HashSet<>(database.rows("SELECT * FROM lines")));
  }

  @Test
  void aBacklogDoesNotHoldUpAStop() throws Exception {
    run.start().catchUp();
    var events = new AtomicInteger();
    run.onEvent = event -> dawdle(events.incrementAndGet());
    for (int first = 1; first < 100_000; first += 1000) {
      insertAccounts(first, first + 999);
    }
    run.until(() -> events.get() > 10_000);

    // Flink CDC would wait 30 seconds for a task that its full queue blocks.
    String savepoint = assertTimeout(Duration.ofSeconds(20), () -> run.stop(folder));
    run = new Run(database.inlet()).from(savepoint).start().catchUp();

    assertMirrorsDatabase();
  }

  @Test
  void messagesOfOtherProgramsSplitNoTransaction() throws Exception {
    Set<Integer> sizes = ConcurrentHashMap.newKeySet();
    run.onCheckpoint = mirror -> sizes.add(mirror.rows("accounts").size());
    run.start().catchUp();

    database.run(
        """
        INSERT INTO accounts VALUES (1, 1, 'before');
        SELECT pg_logical_emit_message(true, 'other', 'a'), pg_logical_emit_message(false, '', 'b');
        INSERT INTO accounts VALUES (2, 2, 'after')
        """);
    run.until(() -> sizes.contains(2));

    assertThat(sizes).isSubsetOf(0, 2);
    assertThat(run.attempts).hasValue(1);
  }

  @Test
  void aTableIsReadWithoutThoseThatInheritFromIt() throws Exception {
    insertAccounts(1, 1);
    database.run("CREATE TABLE heirs () INHERITS (accounts)", "INSERT INTO heirs VALUES (2)");

    run.start().catchUp();

    assertThat(run.mirror.rows("accounts")).isEqualTo(database.rows("SELECT * FROM ONLY accounts"));
  }

  private void transfer(Random random, AtomicBoolean done) {
    try (Connection connection = database.connect()) {
      connection.setAutoCommit(false);
      while (!done.get()) {
        int from = 1 + random.nextInt(49);
        int to = from + 1 + random.nextInt(50 - from); // locks in one order, so no deadlock
        int amount = random.nextInt(21) - 10;
        String update = "UPDATE accounts SET balance = balance + %d WHERE id = %d";
        Database.run(
            connection,
            update.formatted(-amount, from),
            "SELECT pg_sleep(0.002)",
            update.formatted(amount, to));
        connection.commit();
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private void insertAccounts(int first, int last) {
    database.run(
        "INSERT INTO accounts SELECT n, 100, 'n' || n FROM generate_series(%d, %d) n"
            .formatted(first, last));
  }

  /** Commits one more row, and waits for it. */
  private void awaitLog() {
    database.run("INSERT INTO accounts VALUES (0, 0, 'last')");
    run.until(() -> run.mirror.rows("accounts").stream().anyMatch(r -> r.get("id").equals("0")));
  }

  private void assertMirrorsDatabase() throws SQLException {
    Set<Map<String, String>> expected = new HashSet<>(database.rows("SELECT * FROM accounts"));
    List<Map<String, String>> surplus =
        run.mirror.rows("accounts").stream().filter(row -> !expected.remove(row)).toList();
    assertThat(surplus).as("rows that the database lacks").isEmpty();
    assertThat(expected).as("rows that were lost").isEmpty();
  }

  private static Consumer<JsonNode> atEvent(int number, Runnable action) {
    var events = new AtomicInteger();
    return event -> {
      if (events.incrementAndGet() == number) {
        action.run();
      }
    };
  }

  /** Slows a snapshot down, to leave room for checkpoints within it. */
  private static void dawdle(int event) {
    if (event % 1000 == 0) {
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
  }

  private static void fail() {
    throw new IllegalStateException("a planned failure");
  }
}
