package io.catchment.schemas.pipeline;

import java.util.List;
import java.util.stream.Stream;

/** A snapshot, then the write-ahead log. */
public record PostgresConnector(
    String host,
    int port,
    String database,
    String user,
    Secret password,
    String slot,
    ClientProperties properties)
    implements Connector {
  @Override
  public List<Object> identity() {
    return List.of(database, slot);
  }

  @Override
  public String type() {
    return "postgres";
  }

  @Override
  public List<Secret> secrets() {
    return Stream.concat(Stream.of(password), properties.secrets().stream()).toList();
  }
}
