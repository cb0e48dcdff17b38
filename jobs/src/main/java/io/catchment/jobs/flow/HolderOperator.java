package io.catchment.jobs.flow;

import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Delta;
import io.catchment.state.akdb.HolderRows;

/** Gives one holder's rows to its feature, by entity. */
final class HolderOperator extends ComputeOperator {
  private static final long serialVersionUID = 1L;

  private final FeaturePlan feature;
  private final int holder;
  private transient HolderRows rows;

  HolderOperator(FeaturePlan feature, int holder) {
    super(feature.holders().get(holder).rows(), new Owner("feature", feature.name()), holder, 0);
    this.feature = feature;
    this.holder = holder;
  }

  @Override
  public void open() {
    super.open();
    rows = new HolderRows(feature, holder);
  }

  @Override
  void computed(Delta delta) {
    Delta byEntity = rows.delta(delta.row(), delta.weight());
    if (byEntity != null) {
      emit(byEntity);
    }
  }
}
