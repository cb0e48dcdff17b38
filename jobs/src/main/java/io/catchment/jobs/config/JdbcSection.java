package io.catchment.jobs.config;

import io.catchment.schemas.pipeline.JdbcConnector;
import java.nio.file.Path;

/** Reads the options of a {@code jdbc} input. */
final class JdbcSection {
  private JdbcSection() {}

  static JdbcConnector read(Section section, Path folder) {
    throw section
        .required("type")
        .place()
        .unavailable("\"type: jdbc\"", "Use postgres, kafka or changelog.");
  }
}
