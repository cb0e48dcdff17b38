package io.catchment.jobs.input.mysql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Halt;
import io.catchment.jobs.json.Json;
import io.catchment.jobs.testing.MySqlServer;
import io.catchment.jobs.testing.Workspace;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.MySqlConnector;
import io.catchment.schemas.plan.Plan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;

/**
 * Drives an input's reader as Flink's task does, and folds its events into rows by the column
 * {@code id}. A checkpoint can fall after any call of the reader, so each is looked at.
 */
final class Reading implements AutoCloseable {
  final List<String> warnings = new ArrayList<>();
  final List<String> unreadable = new ArrayList<>();
  Runnable afterEachBatch = () -> {};
  int snapshotRows;

  /** For a table without a key, its one id for each copy. A delete must find its row. */
  final List<Integer> copies = new ArrayList<>();

  private final Map<String, Map<String, JsonNode>> tables = new TreeMap<>();
  private final MySqlInlet inlet;
  private final boolean bag;
  private SourceReader<Arrival, Progress> reader;
  private List<Progress> saved = List.of();
  private boolean caughtUp;

  /**
   * @param table the options of the declared table t
   * @param options of the input, beside those that say where the server is
   */
  Reading(Path folder, MySqlServer server, String table, String options) {
    String pipeline =
        """
        name: test
        tables:
          t: {%s}
        inputs:
          db: {type: mysql, host: "%s", password: %s, %s}
        views:
          v: {sql: SELECT * FROM t}
        """
            .formatted(
                table,
                server.address(),
                MySqlServer.PASSWORD,
                options.contains("user:") ? options : "user: " + MySqlServer.USER + ", " + options);
    Plan plan = new Workspace(folder, pipeline).plan();
    bag = plan.tables().get(0).table().isBag();
    Input input = plan.inputs().get(0);
    inlet = new MySqlInlet(input, (MySqlConnector) input.connector(), plan.tablesOf(input));
  }

  List<String> check() {
    return inlet.check(/* resuming= */ false);
  }

  /** Goes on from the last batch, as after a restore. */
  Reading start() throws Exception {
    close();
    caughtUp = false;
    reader = ((MySqlSource) inlet.source()).createReader(null);
    var serializer = new Progress.Serializer();
    for (Progress progress : saved) {
      reader.addSplits(
          List.of(serializer.deserialize(serializer.getVersion(), serializer.serialize(progress))));
    }
    reader.start();
    return this;
  }

  /** Starts, and reads all that has been committed so far. */
  Reading catchUp() throws Exception {
    return start().until(() -> caughtUp);
  }

  Reading until(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      if (reader.pollNext(new Fold()) == InputStatus.NOTHING_AVAILABLE) {
        reader.isAvailable().get(90, TimeUnit.SECONDS);
      } else {
        saved = reader.snapshotState(0);
        afterEachBatch.run();
      }
    }
    return this;
  }

  /** Reads on until the job would halt, and gives the reason. */
  String halt() {
    return catchThrowableOfType(Halt.class, () -> until(() -> false)).getMessage();
  }

  Progress progress() {
    return saved.get(0);
  }

  void restore(Progress progress) {
    saved = List.of(progress);
  }

  Collection<JsonNode> json(String table) {
    return tables.getOrDefault(table, Map.of()).values();
  }

  /** Each with spaces between its values. */
  List<String> rows(String table) {
    return json(table).stream()
        .map(row -> row.valueStream().map(JsonNode::asText).collect(joining(" ")))
        .toList();
  }

  @Override
  public void close() throws Exception {
    if (reader != null) {
      reader.close();
      reader = null;
    }
  }

  private void apply(JsonNode event) {
    String name = event.at("/source/db").asText() + "." + event.at("/source/table").asText();
    Map<String, JsonNode> rows = tables.computeIfAbsent(name, n -> new LinkedHashMap<>());
    switch (event.get("op").asText()) {
      case "t" -> rows.clear();
      case "r" -> snapshotRows++;
      default -> rows.remove(event.at("/before/id").asText());
    }
    if (event.has("after")) {
      rows.put(event.at("/after/id").asText(), event.get("after"));
    }
  }

  private void count(JsonNode event) {
    if (event.get("op").asText().equals("t")) {
      copies.clear();
    }
    if (event.has("before")) {
      assertThat(copies.remove((Integer) event.at("/before/id").asInt())).as("%s", event).isTrue();
    }
    if (event.has("after")) {
      copies.add(event.at("/after/id").asInt());
    }
  }

  private final class Fold implements ReaderOutput<Arrival> {
    @Override
    public void collect(Arrival arrival) {
      if (arrival instanceof Arrival.Event event) {
        apply(Json.parse(event.value()));
        if (bag) {
          count(Json.parse(event.value()));
        }
      } else if (arrival instanceof Arrival.Warning warning) {
        warnings.add(warning.text());
      } else if (arrival instanceof Arrival.Unreadable bad) {
        unreadable.add(bad.reason());
      } else {
        caughtUp = true;
      }
    }

    @Override
    public void collect(Arrival arrival, long timestamp) {
      collect(arrival);
    }

    @Override
    public SourceOutput<Arrival> createOutputForSplit(String split) {
      return this;
    }

    @Override
    public void releaseOutputForSplit(String split) {}

    @Override
    public void emitWatermark(Watermark watermark) {}

    @Override
    public void markIdle() {}

    @Override
    public void markActive() {}
  }
}
