package io.catchment.jobs.flow;

import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.Streams;
import java.util.Map;
import java.util.stream.Collectors;

/** Running totals since a job's state began, by name. Each stream's name is that of its records. */
public record Totals(Map<String, Long> byName) {
  static final String READ = "changes read";
  static final String DROPPED = "changes dropped";

  public Totals {
    byName = Map.copyOf(byName);
  }

  static String open(String feature) {
    return "open in " + feature;
  }

  public long read() {
    return get(READ);
  }

  public long dropped() {
    return get(DROPPED);
  }

  public long rejected() {
    return get(Streams.REJECTED);
  }

  public long rowsPublished() {
    return byName.keySet().stream().filter(Streams::isView).mapToLong(this::get).sum();
  }

  public long messagesOpen(Plan plan) {
    return plan.features().stream().mapToLong(feature -> get(open(feature.name()))).sum();
  }

  public Totals minus(Totals earlier) {
    return new Totals(
        byName.keySet().stream()
            .collect(Collectors.toMap(name -> name, name -> get(name) - earlier.get(name))));
  }

  private long get(String name) {
    return byName.getOrDefault(name, 0L);
  }
}
