package io.catchment.schemas.pipeline;

import java.io.Serializable;

/** Where the streams go. */
public sealed interface Output extends Serializable {
  /** How a record is written. */
  enum Format {
    AVRO,
    JSON
  }

  Format format();

  /** One folder for each stream, below an absolute path. */
  record Folder(String path) implements Output {
    @Override
    public Format format() {
      return Format.JSON;
    }
  }

  /** One topic for each stream. */
  record Kafka(String servers, Format format, ClientProperties properties, Place place)
      implements Output {}
}
