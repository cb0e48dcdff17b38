package io.catchment.schemas.pipeline;

/** Files, each of which is a table. */
public record FileConnector() implements Connector {
  @Override
  public String type() {
    return "file";
  }
}
