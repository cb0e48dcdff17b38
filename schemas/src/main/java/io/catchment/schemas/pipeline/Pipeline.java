package io.catchment.schemas.pipeline;

import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A whole pipeline file.
 *
 * @param sources the declared sources
 * @param epoch how often results are published
 * @param flink settings for Flink's configuration
 */
public record Pipeline(
    String name,
    List<String> sources,
    Duration epoch,
    List<Table> tables,
    List<Input> inputs,
    List<View> views,
    List<Feature> features,
    Output output,
    ClientProperties flink)
    implements Serializable {

  public Pipeline {
    sources = List.copyOf(sources);
    tables = List.copyOf(tables);
    inputs = List.copyOf(inputs);
    views = List.copyOf(views);
    features = List.copyOf(features);
  }

  public Table table(String declaredName) {
    return tables.stream().filter(t -> t.name().equals(declaredName)).findFirst().orElseThrow();
  }

  public List<Input> inputsOf(String table) {
    return inputs.stream().filter(input -> input.feed(table).isPresent()).toList();
  }

  public Pipeline withOutput(Output other) {
    return new Pipeline(name, sources, epoch, tables, inputs, views, features, other, flink);
  }

  public List<Secret> secrets() {
    List<Secret> secrets = new ArrayList<>(flink.secrets());
    inputs.forEach(input -> secrets.addAll(input.connector().secrets()));
    if (output instanceof Output.Kafka kafka) {
      secrets.addAll(kafka.properties().secrets());
    }
    return secrets;
  }
}
