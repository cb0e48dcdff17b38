package io.catchment.schemas.pipeline;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Change events in topics.
 *
 * @param registry holds the schemas if the events are Avro; else null
 */
public record KafkaConnector(
    String servers, List<Glob> topics, ClientProperties properties, @Nullable Registry registry)
    implements Connector {
  @Override
  public String type() {
    return "kafka";
  }

  @Override
  public List<Secret> secrets() {
    return registry == null
        ? properties.secrets()
        : Stream.concat(properties.secrets().stream(), registry.secrets().stream()).toList();
  }
}
