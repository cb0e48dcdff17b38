package io.catchment.jobs.model;

import java.util.stream.Collectors;
import io.catchment.jobs.output.Content;
import java.util.function.Function;
import java.util.HashMap;
import java.util.stream.IntStream;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import io.catchment.jobs.run.LocalRun;
import java.util.Map;
import org.junit.jupiter.params.provider.MethodSource;
import java.util.NavigableMap;
import java.util.Objects;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import java.nio.file.Path;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import io.catchment.schemas.plan.Streams;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.Test;
import java.util.TreeMap;
import io.catchment.jobs.testing.Workspace;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;

/**
 * Runs random views over random changes through the real job, at parallelism 1 to 3 and with a crash and
 * a rescaling halfway, and compares every epoch with brute force. For more seeds: {@code -Dseeds=100}.
 */
@ParameterizedClass(name = "seed {0}")
@MethodSource("seeds")
class RandomViewsTest {
  private static final int ROUNDS = 10;

  @TempDir static Path folder;
  private static Workspace workspace;
  private static List<ModelView> views;
  private static NavigableMap<Long, History.Moment> epochs;

  @Parameter int seed;

  static IntStream seeds() {
    return IntStream.range(Integer.getInteger("firstSeed", 0), Integer.getInteger("seeds", 6));
  }

  @BeforeParameterizedClassInvocation
  static void run(int seed) throws Exception {
    var random = new Random(seed * 7919L);
    List<ModelTable> tables = ModelTable.draw(random);
    views = IntStream.of(1, 2, 3, 3, 4, seed % 3 == 0 ? 9 : 5).mapToObj(size -> ModelView.draw(random, tables, size)).toList();
    workspace = new Workspace(folder.resolve("seed" + seed), pipeline(tables));
    workspace.write(
        "s.csv",
        tables.get(3).contents().stream()
            .map(row -> row.stream().map(value -> Objects.toString(value, "")).collect(joining(",")))
            .collect(joining("\n", "src,a,b\n", "")));

    var history = new History(random, tables);
    for (int half = 0; half < 2; half++) {
      try (LocalRun run = workspace.start(1 + (seed + half) % 3)) {
        for (int round = 0; round < ROUNDS / 2; round++) {
          double deletes = half == 0 ? 0.1 : 0.75;
          workspace.append(Stream.generate(() -> history.next(deletes)).limit(1 + random.nextInt(9)).toArray(String[]::new));
          Workspace.awaitRead(run, history.size());
        }
        if (half == 1) {
          Workspace.stop(run);
        }
      }
    }
    // There is one input, so the number of changes that an epoch has read tells its prefix.
    epochs = new TreeMap<>();
    var sources = new Content(Streams.SOURCES);
    workspace
        .history(Streams.SOURCES)
        .forEach(
            (epoch, records) -> {
              records.forEach(sources::add);
              epochs.put(epoch, history.after(sources.rows().stream().mapToLong(source -> source.get("changes").asLong()).sum()));
            });
    assertThat(epochs.size()).isGreaterThanOrEqualTo(ROUNDS);
  }

  private static String pipeline(List<ModelTable> tables) {
    var yaml = new StringBuilder("name: model\nepoch: 50ms\nsources: " + ModelTable.DECLARED + "\ninputs: {feed: {type: changelog, path: changes}}\ntables:\n");
    tables.forEach(table -> yaml.append("  " + table.name() + ": " + table.yaml() + "\n"));
    yaml.append("views:\n");
    for (int i = 0; i < views.size(); i++) {
      String view = "  %s%d: {sql: \"%s\", relevance: %d, defer: %b, lineage: %b}\n";
      yaml.append(view.formatted("v", i, views.get(i).sql(), views.get(i).relevance(), false, true));
      if (defers(i)) {
        yaml.append(view.formatted("deferred", i, views.get(i).sql(), i % 2 == 0 ? 0 : ModelView.ALL, true, false));
      }
    }
    return yaml.toString();
  }

  private static boolean defers(int view) {
    return view == 1 || view == 2;
  }

  /** The brute force drops nothing, so this also shows that dropping never changes a view. */
  @Test
  void viewsAndTheirLineageEqualRecomputation() throws Exception {
    for (int i = 0; i < views.size(); i++) {
      ModelView view = views.get(i);
      assertEachEpoch("v" + i, view, rows -> ModelView.output(rows) + view.mentions().stream().map(m -> rows.get(m).get(Cell.SOURCE)).toList());
    }
  }

  @Test
  void deferringNeverChangesAView() throws Exception {
    for (int i : IntStream.range(0, views.size()).filter(RandomViewsTest::defers).toArray()) {
      assertEachEpoch("deferred" + i, views.get(i), rows -> ModelView.output(rows) + List.of());
    }
  }

  private void assertEachEpoch(String name, ModelView view, Function<List<List<Object>>, String> expected) throws Exception {
    var content = new Content(Streams.view(name));
    for (var epoch : workspace.history(Streams.view(name)).entrySet()) {
      assertThat(epoch.getValue()).extracting(Content::row).doesNotHaveDuplicates();
      epoch.getValue().forEach(content::add);
      assertThat(content.rows().stream().map(RandomViewsTest::text).sorted().toList())
          .as("seed %d, epoch %d, %s", seed, epoch.getKey(), view.sql())
          .isEqualTo(new BruteForce(view, epochs.get(epoch.getKey())::rows).derivations().stream().map(expected).sorted().toList());
    }
  }

  private static String text(JsonNode row) {
    return row.get("who").asText() + " " + row.get("total") + row.path(Content.LINEAGE).valueStream().map(JsonNode::asText).toList();
  }

  @Test
  void levelsAreThoseOfTheDefinition() throws Exception {
    var content = new Content(Streams.RELEVANCE);
    for (var epoch : workspace.history(Streams.RELEVANCE).entrySet()) {
      epoch.getValue().forEach(content::add);
      for (int i = 0; i < views.size(); i++) {
        String name = "v" + i;
        // Each subset of nine mentions is too much to try at every epoch.
        boolean affordable = views.get(i).from().size() < 9 || epochs.headMap(epoch.getKey()).size() % 5 == 2;
        for (int via : affordable ? views.get(i).mentions() : List.<Integer>of()) {
          Map<Object, JsonNode> reported = new HashMap<>();
          content.rows().stream()
              .filter(record -> record.get("view").asText().equals(name) && record.get("via").asText().equals("m" + via))
              .forEach(record -> reported.put(record.get("source").asText(), record));
          assertLevels(views.get(i), via, epoch.getKey(), reported);
        }
      }
    }
  }

  private void assertLevels(ModelView view, int via, long epoch, Map<Object, JsonNode> reported) {
    History.Moment now = epochs.get(epoch);
    var truth = new BruteForce(view, now::rows);
    Map<Object, Long> derivations = truth.derivations().stream().collect(Collectors.groupingBy(rows -> rows.get(via).get(Cell.SOURCE), Collectors.counting()));
    Map<Object, Integer> levels = truth.distances(via);
    boolean canHoldARow = !levels.isEmpty();
    derivations.keySet().forEach(source -> levels.put(source, 0));
    levels.keySet().retainAll(view.from().get(via).hasSourceColumn() ? now.known() : Set.of(ModelTable.INPUT));

    String where = "seed %d, epoch %d, via m%d of %s over %s: %s".formatted(seed, epoch, via, view.sql(), now, levels);
    assertThat(reported.keySet()).as(where).containsAll(levels.keySet());
    reported.forEach(
        (source, record) -> {
          int level = record.get("level").asInt();
          int trueLevel = levels.getOrDefault(source, Integer.MAX_VALUE);
          assertThat(record.get("derivations").asLong()).as("%s, %s", where, record).isEqualTo(derivations.getOrDefault(source, 0L));
          assertThat(level).as("%s, %s", where, record).isLessThanOrEqualTo(trueLevel);
          if (record.get("exact").asBoolean() || level == 0) {
            assertThat(level).as("%s, %s", where, record).isEqualTo(trueLevel);
          }
          if (view.mustBeExact() && canHoldARow) {
            assertThat(levels).as(where).containsKey(source);
            assertThat(level).as("%s, %s", where, record).isEqualTo(Math.min(trueLevel, view.relevance() + 1));
            assertThat(record.get("exact").asBoolean()).as("%s, %s", where, record).isEqualTo(level <= view.relevance() || level == view.mentions().size());
          }
        });
  }
}
