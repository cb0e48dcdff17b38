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
   *
   * @param source the input's template for the names of sources
   */
  default List<Object> identity(String source) {
    return List.of();
  }

  default List<Secret> secrets() {
    return List.of();
  }
}
