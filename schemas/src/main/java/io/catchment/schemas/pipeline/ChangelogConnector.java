package io.catchment.schemas.pipeline;

/** Change events, one a line, in the file or folder at an absolute path. */
public record ChangelogConnector(String path) implements Connector {
  @Override
  public String type() {
    return "changelog";
  }
}
