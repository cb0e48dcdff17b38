package io.catchment.jobs.config;

import io.catchment.schemas.pipeline.FileConnector;
import java.nio.file.Path;

/** Reads the options of a {@code file} input. */
final class FileSection {
  private FileSection() {}

  static FileConnector read(Section section, Path folder) {
    throw section
        .required("type")
        .place()
        .unavailable("\"type: file\"", "Use postgres, kafka or changelog.");
  }
}
