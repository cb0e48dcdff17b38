package io.catchment.jobs.run;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.output.OutputStore;
import io.catchment.jobs.testing.Workspace;
import io.catchment.schemas.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a workspace's output has committed at one moment. */
record Committed(Map<String, List<JsonNode>> byStream) {
  static Committed in(Workspace workspace) {
    Plan plan = workspace.plan();
    Map<String, List<JsonNode>> streams = new TreeMap<>();
    for (String stream : plan.streams()) {
      try (OutputStore.Cursor cursor = OutputStore.of(plan).read(stream)) {
        cursor.forEach(streams.computeIfAbsent(stream, unused -> new ArrayList<>())::add);
      }
    }
    return new Committed(streams);
  }

  /** What has come since. Fails unless all of it has higher epochs. */
  Committed since(Committed earlier) {
    long last =
        earlier.byStream.values().stream()
            .flatMap(List::stream)
            .mapToLong(record -> record.get("epoch").asLong())
            .max()
            .orElse(0);
    Map<String, List<JsonNode>> later = new TreeMap<>();
    byStream.forEach(
        (stream, records) -> {
          var parts =
              records.stream()
                  .collect(Collectors.partitioningBy(r -> r.get("epoch").asLong() > last));
          assertThat(parts.get(false))
              .containsExactlyInAnyOrderElementsOf(
                  earlier.byStream.getOrDefault(stream, List.of()));
          later.put(stream, parts.get(true));
        });
    return new Committed(later);
  }

  /** Some fields of each record, as paths, joined by spaces. */
  List<String> of(String stream, String... fields) {
    return byStream.get(stream).stream()
        .map(r -> Stream.of(fields).map(field -> r.at("/" + field).asText()).collect(joining(" ")))
        .sorted()
        .toList();
  }

  /** The streams other than {@code epochs} that have records. */
  List<String> streams() {
    return byStream.keySet().stream()
        .filter(stream -> !stream.equals("epochs") && !byStream.get(stream).isEmpty())
        .toList();
  }
}
