package io.catchment.schemas.pipeline;

/** Any database that JDBC reaches. */
public record JdbcConnector() implements Connector {
  @Override
  public String type() {
    return "jdbc";
  }
}
