package io.catchment.schemas.plan;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a feature's rows are found.
 *
 * @param holders in the order of the feature's holders
 * @param valueType the type in which the holders' values compare
 * @param links gives the texts of {@link Feature.Decisions#LINK_COLUMNS}
 * @param accepted gives the texts of {@link Feature.Decisions#ACCEPTED_COLUMNS}
 */
public record FeaturePlan(
    Feature feature,
    List<HolderPlan> holders,
    ColumnType valueType,
    Step.@Nullable Compute links,
    Step.@Nullable Compute accepted)
    implements Serializable {

  /**
   * One holder's rows.
   *
   * @param rows gives the parts of the entity's name, the value as held, the value in the common
   *     type, the outcome of {@code compare} or NULL, the source, the origin and the key
   */
  public record HolderPlan(Feature.Holder holder, Step.Compute rows, List<Column> key)
      implements Serializable {}

  public FeaturePlan mapSteps(UnaryOperator<Step.Compute> change) {
    return new FeaturePlan(
        feature,
        holders.stream()
            .map(h -> new HolderPlan(h.holder(), change.apply(h.rows()), h.key()))
            .toList(),
        valueType,
        links == null ? null : change.apply(links),
        accepted == null ? null : change.apply(accepted));
  }

  public String name() {
    return feature.name();
  }
}
