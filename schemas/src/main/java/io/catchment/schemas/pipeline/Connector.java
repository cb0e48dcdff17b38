package io.catchment.schemas.pipeline;

import java.io.Serializable;
import java.util.List;

/** How an input is reached. */
public sealed interface Connector extends Serializable
    permits ChangelogConnector,
        FileConnector,
        JdbcConnector,
        KafkaConnector,
        MySqlConnector,
        PostgresConnector {
  /** The input's {@code type} in a pipeline file. */
  String type();

  default List<Secret> secrets() {
    return List.of();
  }
}
