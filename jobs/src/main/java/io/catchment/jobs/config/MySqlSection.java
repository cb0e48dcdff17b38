package io.catchment.jobs.config;

import io.catchment.schemas.pipeline.MySqlConnector;

/** Reads the options of a {@code mysql} input. */
final class MySqlSection {
  private MySqlSection() {}

  static MySqlConnector read(Section section, String pipeline, String input) {
    throw section
        .required("type")
        .place()
        .unavailable("\"type: mysql\"", "Use postgres, kafka or changelog.");
  }
}
