package io.catchment.schemas.plan;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * How a feature's rows are found.
 *
 * @param holders in the order of the feature's holders
 * @param valueType the type in which the holders' values compare
 */
public record FeaturePlan(Feature feature, List<HolderPlan> holders, ColumnType valueType)
    implements Serializable {

  /**
   * One holder's rows.
   *
   * @param rows gives the parts of the entity's name, the value as held, the value in the common
   *     type, the source, the origin and the key
   */
  public record HolderPlan(Feature.Holder holder, Step.Compute rows, List<Column> key)
      implements Serializable {}

  public FeaturePlan mapSteps(UnaryOperator<Step.Compute> change) {
    return new FeaturePlan(
        feature,
        holders.stream()
            .map(h -> new HolderPlan(h.holder(), change.apply(h.rows()), h.key()))
            .toList(),
        valueType);
  }

  public String name() {
    return feature.name();
  }
}
