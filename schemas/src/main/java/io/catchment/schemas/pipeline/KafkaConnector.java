package io.catchment.schemas.pipeline;

import java.util.List;

/** Change events in topics. */
public record KafkaConnector(String servers, List<Glob> topics, ClientProperties properties)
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
