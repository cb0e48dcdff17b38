package io.catchment.jobs.config;

import io.catchment.schemas.pipeline.Output;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads {@code output}. */
final class OutputSection {
  private OutputSection() {}

  static Output standard(Path folder) {
    return new Output.Folder(folder.resolve("out").toString());
  }

  static Output read(Setting setting, Path folder) {
    String type =
        setting.entries().stream()
            .filter(entry -> entry.key().equals("type"))
            .map(entry -> entry.oneOf("type of output", List.of("folder", "kafka")))
            .findFirst()
            .orElse("folder");
    Section section = new Section(setting, type + "_output", "schema_registry");
    Optional<Setting> format = section.optional("format");
    if (format.isPresent() && format.get().text().equals("debezium-json")) {
      throw format
          .get()
          .place()
          .unavailable("\"format: debezium-json\" for an output", "Use avro or json.");
    }
    if (type.equals("folder")) {
      format.ifPresent(given -> given.oneOf("format for a folder", List.of("json")));
      return section
          .optional("path")
          .<Output>map(path -> new Output.Folder(PipelineFile.path(path, folder)))
          .orElseGet(() -> standard(folder));
    }
    return new Output.Kafka(
        KafkaSettings.servers(section),
        format.map(given -> given.oneOf(Output.Format.class)).orElse(Output.Format.AVRO),
        KafkaSettings.properties(section),
        setting.place());
  }
}
