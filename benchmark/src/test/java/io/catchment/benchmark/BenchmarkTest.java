package io.catchment.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.config.PipelineFile;
import io.catchment.jobs.json.Json;
import io.catchment.jobs.plan.Planner;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.types.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchmarkTest {
  @Test
  void everyWorkloadPlansAndWritesEventsOfItsOwnTables(@TempDir Path folder) throws IOException {
    for (Workload workload : Workload.all()) {
      Path file = Files.writeString(folder.resolve("pipeline.yaml"), workload.pipelineFile());
      Plan plan = Planner.plan(PipelineFile.read(file, Map.of()));
      try (Events events = new Events(folder.resolve("events"))) {
        IntStream.range(0, 500).forEach(unused -> workload.change().accept(events));
      }

      assertThat(plan.warnings()).isEmpty();
      assertThat(Files.readAllLines(folder.resolve("events")))
          .hasSize(500)
          .allSatisfy(
              line -> {
                JsonNode event = Json.parse(line.getBytes(UTF_8));
                Table table = plan.pipeline().table(event.at("/source/table").asText());
                assertThat(event.get(event.hasNonNull("after") ? "after" : "before").fieldNames())
                    .toIterable()
                    .containsAll(table.key())
                    .isSubsetOf(table.columns().stream().map(Column::name).toList());
              });
    }
  }
}
