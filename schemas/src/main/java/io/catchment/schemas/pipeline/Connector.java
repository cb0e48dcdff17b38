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

  /**
   * The options that saved state depends on. Addresses, credentials and timings may change under
   * it.
   */
  default List<Object> identity() {
    return List.of();
  }

  default List<Secret> secrets() {
    return List.of();
  }
}
