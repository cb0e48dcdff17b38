package io.catchment.benchmark.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catchment.benchmark.events.Changelog;
import io.catchment.benchmark.events.EventHistory;
import io.catchment.benchmark.workload.Workload;
import io.catchment.jobs.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * One run of one contender, timed from outside. For each phase the clock starts when its files
 * appear in the input of the running job, and stops when their last result has been committed.
 */
public record Trial(Workload workload, Contender contender, Path folder) {
  private static final long POLL_MILLIS = 20;
  private static final Duration LONGEST_PHASE = Duration.ofHours(1);

  private record Timing(EventHistory.Written phase, Instant start, Instant end, Duration cpu) {}

  /** Gives a result for each timed phase. The checksum is that after the last. */
  public List<ObjectNode> run(List<EventHistory.Written> phases)
      throws IOException, InterruptedException {
    prepare();
    List<Timing> timings = new ArrayList<>();
    try (Contender.Running job = contender.start(workload, folder)) {
      for (int phase = 0; phase < phases.size(); phase++) {
        cache(phases.get(phase));
        Duration cpu = job.cpu();
        Instant start = Instant.now();
        reveal(phases, phase);
        awaitMarks(job, phase, start.plus(LONGEST_PHASE));
        timings.add(new Timing(phases.get(phase), start, Instant.now(), job.cpu().minus(cpu)));
      }
      job.stop();
    }
    timings.add(untilLastCommit(timings.remove(timings.size() - 1)));

    ObjectNode outcome = Json.object();
    if (contender.answers()) {
      contender.result(workload, folder).addTo(outcome, workload.answer());
    }
    addLevels(outcome);
    return timings.stream()
        .filter(timing -> !timing.phase().name().equals(EventHistory.SET_UP))
        .map(timing -> line(timing).<ObjectNode>setAll(outcome))
        .toList();
  }

  void prepare() throws IOException {
    for (int partition = 0; partition < Changelog.PARTITIONS; partition++) {
      Files.createDirectories(input(partition));
    }
    contender.prepare(workload, folder);
  }

  /** Otherwise one contender would wait for the disk, and the next find the files in memory. */
  private static void cache(EventHistory.Written phase) throws IOException {
    for (int partition = 0; partition < Changelog.PARTITIONS; partition++) {
      Files.copy(Changelog.file(phase.folder(), partition), OutputStream.nullOutputStream());
    }
  }

  /** A link makes a whole file appear at once. */
  void reveal(List<EventHistory.Written> phases, int phase) throws IOException {
    for (int partition = 0; partition < Changelog.PARTITIONS; partition++) {
      Files.createLink(
          input(partition).resolve(phase + ".jsonl"),
          Changelog.file(phases.get(phase).folder(), partition));
    }
  }

  private Path input(int partition) {
    return folder.resolve("changes/" + partition);
  }

  /** Checkpoints are aligned, so the one that commits a file's mark holds all that came before. */
  private void awaitMarks(Contender.Running job, int phase, Instant deadline)
      throws IOException, InterruptedException {
    OutputFolder output = new OutputFolder(folder);
    int filesRead = 0;
    while (true) {
      int files = output.files("view.marks").size();
      if (files > filesRead && output.view("marks").rows() >= (phase + 1L) * Changelog.PARTITIONS) {
        return;
      }
      filesRead = files;
      job.checkAlive();
      if (Instant.now().isAfter(deadline)) {
        throw new IOException(
            "the job has not finished after " + LONGEST_PHASE.toMinutes() + " minutes");
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  /** The streams of a checkpoint are committed one by one, and the marks need not be last. */
  private Timing untilLastCommit(Timing timing) throws IOException {
    Instant end = timing.end();
    for (String stream : List.of("view.result", "incoherence")) {
      end = new OutputFolder(folder).lastCommit(stream).filter(end::isBefore).orElse(end);
    }
    return new Timing(timing.phase(), timing.start(), end, timing.cpu());
  }

  /** How many sources are at each level via {@code a}, the authors of the paper's query. */
  private void addLevels(ObjectNode outcome) {
    for (JsonNode source :
        new OutputFolder(folder).standing("relevance", "view", "via", "source")) {
      if (source.path("via").asText().equals("a")) {
        ObjectNode counts = outcome.withObjectProperty("sources_by_level");
        String level = source.path("level").asText();
        counts.put(level, counts.path(level).asInt() + 1);
      }
    }
  }

  private ObjectNode line(Timing timing) {
    String phase = timing.phase().name();
    return result(
            workload.name() + (phase.equals(EventHistory.WHOLE) ? "" : "/" + phase),
            contender.name(),
            timing.phase().changes())
        .put("seconds", seconds(Duration.between(timing.start(), timing.end())))
        .put("cpu_seconds", seconds(timing.cpu()));
  }

  static ObjectNode result(String workload, String contender, long changes) {
    return Json.object()
        .put("workload", workload)
        .put("contender", contender)
        .put("changes", changes);
  }

  static double seconds(Duration duration) {
    return duration.toMillis() / 1000.0;
  }
}
