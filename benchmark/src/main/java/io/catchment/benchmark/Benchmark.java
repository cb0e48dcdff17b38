package io.catchment.benchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.OperatingSystemMXBean;
import io.catchment.jobs.config.PipelineFile;
import io.catchment.jobs.json.Json;
import io.catchment.jobs.plan.Planner;
import io.catchment.jobs.run.Job;
import io.catchment.jobs.run.LocalRun;
import io.catchment.jobs.run.StateFolder;
import io.catchment.schemas.pipeline.Names;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code bin/benchmark}. */
@Command(
    name = "benchmark",
    description = "Runs workloads through the real job, and prints one JSON line for each.",
    mixinStandardHelpOptions = true)
public final class Benchmark implements Callable<Integer> {
  private static final int PARALLELISM = 2;
  private static final Duration LONGEST_STALL = Duration.ofMinutes(5);

  @Parameters(
      paramLabel = "WORKLOAD",
      description = "chain, chain-levels, sources-150 or sources-150000. Default: all.")
  private List<String> names = List.of();

  @Option(names = "--changes", paramLabel = "N", description = "Default: 6000000.")
  private int changes = 6_000_000;

  @Option(
      names = "--json",
      paramLabel = "FILE",
      description = "Also append the lines to this file.")
  private @Nullable Path json;

  public static void main(String[] args) {
    LogManager.getLogManager().reset();
    System.exit(new CommandLine(new Benchmark()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    List<String> valid = Workload.all().stream().map(Workload::name).toList();
    for (String name : names) {
      if (!valid.contains(name)) {
        System.err.println(
            "error: there is no workload \"" + name + "\". " + Names.suggest(name, valid));
        return 2;
      }
    }
    for (String name : names.isEmpty() ? valid : names) {
      Path folder = Files.createTempDirectory("catchment-benchmark-");
      try {
        String line = measure(Workload.all().get(valid.indexOf(name)), changes, folder) + "\n";
        System.out.print(line);
        if (json != null) {
          Files.writeString(json, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
      } finally {
        PathUtils.deleteDirectory(folder);
      }
    }
    return 0;
  }

  /**
   * The clock runs from when the changes appear in a running job's input until their epoch is
   * complete.
   */
  static ObjectNode measure(Workload workload, int changes, Path folder) throws Exception {
    Path input = Files.createDirectories(folder.resolve("changes"));
    Path file = Files.writeString(folder.resolve("pipeline.yaml"), workload.pipelineFile());
    long loaded;
    try (Events load = new Events(input.resolve("1.jsonl"));
        Events measured = new Events(input.resolve("_2.jsonl"))) {
      workload.load().accept(load);
      loaded = load.count();
      IntStream.range(0, changes).forEach(unused -> workload.change().accept(measured));
    }
    Job job = new Job(Planner.plan(PipelineFile.read(file, Map.of())));
    StateFolder state = new StateFolder(folder.resolve("state"));
    ObjectNode result =
        Json.MAPPER
            .createObjectNode()
            .put("workload", workload.name())
            .put("contender", "catchment")
            .put("changes", changes);
    try (LocalRun run = new LocalRun(job, state, PARALLELISM, false, progress -> {})) {
      awaitRead(run, loaded);
      OperatingSystemMXBean system =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
      long cpu = system.getProcessCpuTime();
      long start = System.nanoTime();
      Files.move(input.resolve("_2.jsonl"), input.resolve("2.jsonl"));
      awaitRead(run, loaded + changes);
      result
          .put("seconds", seconds(System.nanoTime() - start))
          .put("cpu_seconds", seconds(system.getProcessCpuTime() - cpu));
      run.stop();
      run.await();
    }
    return result.put("state_bytes", PathUtils.sizeOfDirectory(state.root()));
  }

  private static void awaitRead(LocalRun run, long changes) throws InterruptedException {
    long epoch = 0;
    Instant deadline = Instant.now().plus(LONGEST_STALL);
    while (epoch == 0 || run.reporter().totals().read() < changes) {
      if (run.reporter().progress().epoch() > epoch) {
        epoch = run.reporter().progress().epoch();
        deadline = Instant.now().plus(LONGEST_STALL);
      } else if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("the job has stalled at epoch " + epoch);
      }
      Thread.sleep(10);
    }
  }

  private static double seconds(long nanos) {
    return Math.round(nanos / 1e7) / 100.0;
  }
}
