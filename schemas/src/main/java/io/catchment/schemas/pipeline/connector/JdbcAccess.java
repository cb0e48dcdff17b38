package io.catchment.schemas.pipeline.connector;

import io.catchment.schemas.pipeline.ClientProperties;
import io.catchment.schemas.pipeline.Secret;
import java.util.List;
import java.util.Map;

/** How to reach the database behind an input, to ask it what its tables look like. */
public interface JdbcAccess {
  /** For the driver only: it may hold a password. */
  String jdbcUrl();

  /** Empty if the URL names the user, or the database has none. */
  String user();

  Secret password();

  default ClientProperties properties() {
    return new ClientProperties(Map.of());
  }

  /** One for each server, where an input reads several. */
  default List<? extends JdbcAccess> servers() {
    return List.of(this);
  }

  /** What messages call this server among several; else empty. */
  default String serverName() {
    return "";
  }
}
