package io.catchment.jobs.flow;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.rows.Delta;
import io.catchment.state.akdb.DecisionRows;

/** Gives the rows of {@code links} or {@code accepted} to a feature, by entity. */
final class DecisionOperator extends ComputeOperator {
  private static final long serialVersionUID = 1L;

  private final Feature feature;
  private transient DecisionRows rows;

  DecisionOperator(Feature feature, Step.Compute step) {
    super(step, new Owner("feature", feature.name()), 0, 0);
    this.feature = feature;
  }

  @Override
  public void open() {
    super.open();
    rows = new DecisionRows(feature);
  }

  @Override
  void computed(Delta delta) {
    Delta byEntity = rows.delta(delta.row(), delta.weight());
    if (byEntity != null) {
      emit(byEntity);
    }
  }
}
