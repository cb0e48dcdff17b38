package io.catchment.jobs.console;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.output.Lockstep;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.Streams;
import io.catchment.schemas.plan.ViewPlan;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All streams of an output, folded to what stands at one epoch. Not thread-safe. */
final class Digest {
  private final Plan plan;
  private final Sources sources;
  private final Rejections rejections = new Rejections();
  private final Map<String, ViewRows> views = new HashMap<>();
  private final Map<String, Messages> messages = new HashMap<>();
  private final Map<String, Fold> entities = new HashMap<>();
  private long epoch;
  private Instant time = Instant.EPOCH;
  private List<String> loading = List.of();

  Digest(Plan plan) {
    this.plan = plan;
    this.sources = new Sources(plan);
  }

  void add(Lockstep.Epoch next) {
    for (ViewPlan view : plan.views()) {
      next.records(view.stream()).forEach(rows(view)::add);
    }
    for (JsonNode message : next.records(Streams.INCOHERENCE)) {
      messages(message.path("feature").asText()).add(message, next.time());
    }
    for (JsonNode entity : next.records(Streams.ENTITIES)) {
      entities(entity.path("feature").asText()).add(entity);
    }
    next.records(Streams.REJECTED).forEach(record -> rejections.add(record, next.time()));
    sources.add(next);
    epoch = next.number();
    time = next.time();
    loading = next.loading();
  }

  Plan plan() {
    return plan;
  }

  /** 0 before the first. */
  long epoch() {
    return epoch;
  }

  Instant time() {
    return time;
  }

  List<String> loading() {
    return loading;
  }

  Sources sources() {
    return sources;
  }

  Rejections rejections() {
    return rejections;
  }

  ViewRows rows(ViewPlan view) {
    return views.computeIfAbsent(view.name(), name -> new ViewRows(view));
  }

  Messages messages(String feature) {
    return messages.computeIfAbsent(feature, name -> new Messages());
  }

  Fold entities(String feature) {
    return entities.computeIfAbsent(feature, name -> new Fold(Streams.ENTITIES));
  }
}
