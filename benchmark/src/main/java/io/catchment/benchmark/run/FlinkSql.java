package io.catchment.benchmark.run;

import io.catchment.benchmark.peer.SqlJob;
import io.catchment.benchmark.workload.PeerQuery;
import io.catchment.benchmark.workload.TenantOrders;
import io.catchment.benchmark.workload.Workload;
import java.io.IOException;
import java.io.StringReader;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/**
 * The benchmark's contenders that are Flink SQL, with its best known settings, in a JVM with the
 * flags of {@code bin/catchment}.
 */
public record FlinkSql(String name, Tuning tuning) implements Contender {
  public static final String ON_ROCKSDB = "flink-sql";
  public static final String ON_HEAP = "flink-sql-heap";

  /** Only parses the events. No job of Flink SQL on them can be faster. */
  public static final String STATELESS = "stateless";

  private static final String LARGE_HEAP = "14g";

  private static final String SETTINGS =
      """
      parallelism.default=%d
      pipeline.object-reuse=true
      execution.checkpointing.interval=1s
      execution.checkpointing.incremental=true
      execution.checkpointing.timeout=1d
      taskmanager.memory.managed.size=768m
      state.backend.rocksdb.use-bloom-filter=true
      state.backend.rocksdb.compression.per.level=NO_COMPRESSION
      state.backend.rocksdb.compaction.level.max-size-level-base=32mb
      state.backend.rocksdb.compaction.level.use-dynamic-size=true
      table.exec.mini-batch.allow-latency=1s
      table.exec.mini-batch.size=50000
      table.optimizer.agg-phase-strategy=AUTO
      # Without this, each table pushes its filter into a scan of its own, and all parse every event.
      table.optimizer.reuse-optimize-block-with-digest-enabled=true
      heartbeat.timeout=1d
      pekko.ask.timeout=5min
      rest.bind-port=0
      rest.address=127.0.0.1
      rest.bind-address=127.0.0.1
      jobmanager.bind-host=127.0.0.1
      taskmanager.host=127.0.0.1
      taskmanager.bind-host=127.0.0.1
      """;

  @Override
  public void prepare(Workload workload, Path folder) throws IOException {
    PeerQuery query = workload.peer().orElseThrow();
    query = answers() ? query : query.stateless();
    write(query.statements(folder.resolve("changes")), query.hasLargeState(), folder);
  }

  @Override
  public boolean answers() {
    return !name.equals(STATELESS);
  }

  /** Starts on a database's tables, and publishes to a broker. */
  ChildJvm start(TenantOrders workload, ServerProcess servers, Path folder) throws IOException {
    servers.createTopic(TenantOrders.TOPIC);
    write(
        workload.statements(servers.cdcOptions(), servers.kafka()),
        /* hasLargeState= */ true,
        folder);
    return launch(folder);
  }

  private void write(List<String> statements, boolean hasLargeState, Path folder)
      throws IOException {
    Files.writeString(folder.resolve(SqlJob.SCRIPT), String.join(SqlJob.SEPARATOR, statements));
    Properties settings = new Properties();
    settings.load(new StringReader(SETTINGS.formatted(PARALLELISM)));
    settings.setProperty("state.backend.type", name.equals(ON_ROCKSDB) ? "rocksdb" : "hashmap");
    if (name.equals(ON_HEAP) && hasLargeState) {
      // Each checkpoint writes all state, so they should be rare. But the result waits for one.
      settings.setProperty("execution.checkpointing.interval", "6s");
    }
    settings.setProperty("table.exec.mini-batch.enabled", String.valueOf(hasLargeState));
    settings.setProperty("execution.checkpointing.dir", "file:" + folder.resolve("checkpoints"));
    settings.setProperty(
        "io.tmp.dirs", Files.createDirectories(folder.resolve("scratch")).toString());
    tuning.flink(Optional.empty()).forEach(settings::setProperty);
    try (Writer file = Files.newBufferedWriter(folder.resolve(SqlJob.SETTINGS))) {
      settings.store(file, null);
    }
  }

  @Override
  public Running start(Workload workload, Path folder) throws IOException {
    return launch(folder);
  }

  /** This process was launched as {@code bin/catchment} is, so its own flags are the product's. */
  private ChildJvm launch(Path folder) throws IOException {
    List<String> options =
        new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    if (name.equals(ON_HEAP)) {
      options.addAll(List.of("-Xms" + LARGE_HEAP, "-Xmx" + LARGE_HEAP));
    }
    options.addAll(tuning.jvm());
    String classPath = System.getProperty("java.class.path");
    return new ChildJvm(
        ChildJvm.java(options, classPath, SqlJob.class.getName(), folder),
        folder.resolve("messages"),
        ChildJvm.Stop.END_OF_INPUT);
  }

  @Override
  public Checksum result(Workload workload, Path folder) throws IOException {
    return new OutputFolder(folder).view("result");
  }
}
