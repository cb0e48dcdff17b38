package io.catchment.jobs.flow;

import io.catchment.jobs.flow.ComputeOperator.Owner;
import io.catchment.jobs.output.Publication;
import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.rows.Delta;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Wires one feature. */
final class FeatureFlow {
  private FeatureFlow() {}

  static void build(Dataflow flow, Plan plan, FeaturePlan feature, boolean once) {
    Owner owner = new Owner("feature", feature.name());
    List<DataStream<Delta>> holders = new ArrayList<>();
    for (FeaturePlan.HolderPlan holder : feature.holders()) {
      String name = owner.path("holder/" + holders.size());
      holders.add(
          flow.compute(
              name,
              flow.rows(holder.rows().input(), name),
              holder.rows(),
              new HolderOperator(feature, holders.size())));
    }
    flow.publish(
        Dataflow.byKey(holders)
            .connect(flow.fromIntakes(Side.LOADS).broadcast())
            .transform(
                owner.path("akdb"), Publication.TYPE, new IncoherencePublisher(plan, feature, once))
            .uid(owner.path("akdb")));
  }

  /** All that the feature's state depends on, for the {@link Manifest}. */
  static String define(Feature feature) {
    List<String> holders =
        feature.holders().stream()
            .map(
                h ->
                    Manifest.list(
                        h.name(),
                        h.role(),
                        h.table(),
                        Manifest.canonical(h.where()),
                        h.entity().stream().map(Manifest::canonical).toList(),
                        Manifest.canonical(h.value())))
            .toList();
    return Manifest.list(feature.coherence(), feature.paradigm(), holders);
  }
}
