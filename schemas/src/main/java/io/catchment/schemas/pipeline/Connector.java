package io.catchment.schemas.pipeline;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** How an input is reached. */
public sealed interface Connector extends Serializable {
  /** The input's {@code type} in a pipeline file. */
  String type();

  default List<Secret> secrets() {
    return List.of();
  }

  /** Change events, one a line, in the file or folder at an absolute path. */
  record Changelog(String path) implements Connector {
    @Override
    public String type() {
      return "changelog";
    }
  }

  /** Change events in topics. */
  record Kafka(String servers, List<Glob> topics, ClientProperties properties)
      implements Connector {
    @Override
    public String type() {
      return "kafka";
    }

    @Override
    public List<Secret> secrets() {
      return properties.secrets();
    }
  }

  /** A snapshot, then the write-ahead log. */
  record Postgres(
      String host,
      int port,
      String database,
      String user,
      Secret password,
      String slot,
      ClientProperties properties)
      implements Connector {
    @Override
    public String type() {
      return "postgres";
    }

    @Override
    public List<Secret> secrets() {
      return Stream.concat(Stream.of(password), properties.secrets().stream()).toList();
    }
  }
}
