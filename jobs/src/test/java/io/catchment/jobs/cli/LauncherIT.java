package io.catchment.jobs.cli;

import static io.catchment.jobs.testing.Workspace.put;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.testing.KafkaBroker;
import io.catchment.jobs.testing.MySqlServer;
import io.catchment.jobs.testing.PostgresServer;
import io.catchment.jobs.testing.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar, in processes of its own: through bin/catchment, and on a Flink cluster. */
class LauncherIT {
  private static final Path LAUNCHER = Path.of("../bin/catchment").toAbsolutePath().normalize();
  private static final String PIPELINE =
      """
      name: counts
      epoch: 100ms
      tables: {items: {columns: {id: INT, round: INT}, key: id}}
      inputs: {feed: {type: changelog, path: changes}}
      views: {pairs: {sql: "SELECT a.id, upper('r' || b.round) AS round FROM items a JOIN items b ON b.id = a.id + 1", relevance: 0}}
      """;
  private static final int ROWS = 8_000;

  @TempDir Path folder;
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void endProcesses() {
    started.forEach(process -> process.destroyForcibly().onExit().join());
  }

  private Process start(String log, String... command) throws IOException {
    var builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(log).toFile());
    builder.environment().put("FLINK_CONF_DIR", folder.toString());
    started.add(builder.start());
    return started.get(started.size() - 1);
  }

  private String finish(Process process, String log) throws Exception {
    assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
    String output = Files.readString(folder.resolve(log));
    assertThat(process.exitValue()).as(output).isZero();
    return output;
  }

  private static void round(Workspace workspace, int round) {
    workspace.append(
        IntStream.rangeClosed(0, ROWS)
            .mapToObj(id -> put("items", "{'id':%d,'round':%d}".formatted(id, round)))
            .toArray(String[]::new));
  }

  private static void awaitRound(Workspace workspace, int round) {
    Workspace.eventually()
        .pollInterval(Duration.ofMillis(300))
        .until(() -> workspace.cli("show", "pairs").out().contains("R" + round));
  }

  private static void assertEndsAt(Workspace workspace, int round) throws InterruptedException {
    assertThat(workspace.history("view.pairs")).isNotEmpty();
    assertThat(
            workspace
                .show("pairs")
                .equals(IntStream.range(0, ROWS).mapToObj(id -> id + ",R" + round).toList()))
        .isTrue();
    assertThat(changesRead(workspace, round)).isTrue();
  }

  @Test
  void theDemoTellsItsStoryThroughASymlink() throws Exception {
    Path link = Files.createSymbolicLink(folder.resolve("catchment"), LAUNCHER);

    assertThat(finish(start("log", link.toString(), "demo"), "log"))
        .containsSubsequence("view.big_orders", "mismatch", "0 messages open");
  }

  @Test
  void goesOnAfterKillAndAfterTerm() throws Exception {
    var workspace = new Workspace(folder, PIPELINE);
    for (int round = 1; round <= 3; round++) {
      round(workspace, round);
      Process run = start("log", LAUNCHER.toString(), "run", "pipeline.yaml");
      awaitRound(workspace, round);
      if (round == 2) {
        run.destroy();
        assertThat(finish(run, "log")).contains("Saved at epoch");
      } else {
        run.destroyForcibly().waitFor();
      }
    }
    finish(start("log", LAUNCHER.toString(), "run", "pipeline.yaml", "--once"), "log");

    assertEndsAt(workspace, 3);
  }

  @Test
  void theJarReadsMySqlSqliteAndXml() throws Exception {
    var mysql = MySqlServer.shared();
    mysql.execute(
        "CREATE DATABASE jar; CREATE TABLE jar.t (id BIGINT PRIMARY KEY); INSERT INTO jar.t VALUES (1)");
    try (var sqlite = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("t.db"));
        var statement = sqlite.createStatement()) {
      statement.executeUpdate("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (2)");
    }
    var workspace =
        new Workspace(
            folder,
            """
            name: jar
            tables: {t: {}}
            inputs:
              log: {type: mysql, host: "%s", database: jar, user: %s, password: %s}
              poll: {type: jdbc, url: "jdbc:sqlite:t.db"}
              file: {type: file, stable: 10ms, record: row, tables: {t: t.xml}}
            views: {v: {sql: SELECT id FROM t}}
            """
                .formatted(mysql.address(), MySqlServer.USER, MySqlServer.PASSWORD));
    workspace.write("t.xml", "<rows><row id='3'/></rows>");
    Process run = start("log", LAUNCHER.toString(), "run", "pipeline.yaml");
    awaitRows(workspace, run, "id\n1\n2\n3\n");
    mysql.execute("ALTER TABLE jar.t ADD more INT FIRST; INSERT INTO jar.t VALUES (0, 4)");
    awaitRows(workspace, run, "id\n1\n2\n3\n4\n");
    run.destroy();
    assertThat(finish(run, "log")).doesNotContain("read again", "Trying again");
  }

  private void awaitRows(Workspace workspace, Process run, String rows) throws IOException {
    Workspace.eventually()
        .pollInterval(Duration.ofMillis(300))
        .until(() -> !run.isAlive() || workspace.cli("show", "v").out().equals(rows));
    assertThat(run.isAlive()).as(Files.readString(folder.resolve("log"))).isTrue();
  }

  @Test
  void theJarRunsOnAClusterThatHasOnlyFlink() throws Exception {
    try (var postgres = PostgresServer.start()) {
      String database = postgres.createDatabase();
      try (var db = postgres.connect(database);
          var statement = db.createStatement()) {
        statement.execute("CREATE TABLE notes (id int PRIMARY KEY); INSERT INTO notes VALUES (1)");
        var workspace = new Workspace(folder, PIPELINE);
        workspace.edit("tables: {", "tables: {notes: {columns: {id: INT}, key: id}, ");
        workspace.edit("views: {", "views: {notes: {sql: SELECT id FROM notes}, ");
        workspace.edit(
            "changes}",
            "changes, tables: items}, db: {type: postgres, host: 127.0.0.1, port: %d, database: %s, user: %s, password: %s, tables: notes}"
                .formatted(
                    postgres.port(), database, PostgresServer.USER, PostgresServer.PASSWORD));
        startCluster(workspace);
        round(workspace, 1);

        String jar = Path.of("target/catchment-job.jar").toAbsolutePath().toString();
        String submitted =
            finish(
                flink(
                    "client", "client.cli.CliFrontend", "run", "--detached", jar, "pipeline.yaml"),
                "client");
        Workspace.eventually().until(() -> workspace.cli("show", "notes").out().equals("id\n1\n"));
        statement.execute("UPDATE notes SET id = 2");
        round(workspace, 2);
        Workspace.eventually()
            .until(() -> workspace.show("notes").equals(List.of("2")) && changesRead(workspace, 2));
        String job = submitted.replaceFirst("(?s).*submitted with JobID (\\w+).*", "$1");
        finish(
            flink(
                "client",
                "client.cli.CliFrontend",
                "stop",
                "--drain",
                "--savepointPath",
                "file:" + folder,
                job),
            "client");

        assertEndsAt(workspace, 2);
      }
    }
  }

  private static boolean changesRead(Workspace workspace, int rounds) {
    return workspace.show("sources", "table", "changes").contains("items " + rounds * (ROWS + 1));
  }

  private void startCluster(Workspace workspace) throws IOException {
    workspace.write(
        "config.yaml",
        """
        jobmanager.rpc.address: 127.0.0.1
        jobmanager.rpc.port: %d
        jobmanager.bind-host: 127.0.0.1
        jobmanager.memory.process.size: 1g
        rest.address: 127.0.0.1
        rest.bind-address: 127.0.0.1
        rest.port: %d
        io.tmp.dirs: %s
        execution.checkpointing.dir: file:%s/checkpoints
        parallelism.default: 2
        taskmanager.host: 127.0.0.1
        taskmanager.bind-host: 127.0.0.1
        taskmanager.numberOfTaskSlots: 2
        taskmanager.cpu.cores: 2
        taskmanager.memory:
          {task.heap.size: 512m, task.off-heap.size: 0m, framework.heap.size: 128m, framework.off-heap.size: 128m, managed.size: 256m,
           network.min: 128m, network.max: 128m, jvm-metaspace.size: 256m, jvm-overhead.min: 192m, jvm-overhead.max: 192m}
        """
            .formatted(KafkaBroker.freePort(), KafkaBroker.freePort(), folder, folder));
    flink(
        "jobmanager",
        "runtime.entrypoint.StandaloneSessionClusterEntrypoint",
        "--configDir",
        folder.toString());
    flink(
        "taskmanager", "runtime.taskexecutor.TaskManagerRunner", "--configDir", folder.toString());
  }

  /** Flink, and the libraries of its own that target/lib leaves to the job's jar. */
  private static String distribution() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(
            jar ->
                jar.matches(
                    ".*/(commons-(lang3|io|text|compress|math3)|snappy-java|lz4-java)-[^/]*"))
        .collect(
            joining(
                File.pathSeparator,
                Path.of("target/lib").toAbsolutePath() + "/*" + File.pathSeparator,
                ""));
  }

  private Process flink(String log, String main, String... args) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-cp",
                distribution(),
                "org.apache.flink." + main));
    command.addAll(List.of(args));
    return start(log, command.toArray(String[]::new));
  }
}
