package io.catchment.schemas.pipeline;

/** A snapshot, then the binary log. */
public record MySqlConnector() implements Connector {
  @Override
  public String type() {
    return "mysql";
  }
}
