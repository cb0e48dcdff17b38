package io.catchment.jobs.flow;

import io.catchment.schemas.plan.Step;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;

/** Runs a {@link Step.Repeat}. */
final class RepeatOperator extends ComputeOperator {
  private static final long serialVersionUID = 1L;

  RepeatOperator(Step.Repeat step, Owner owner) {
    super(step.input(), owner, 0, 1);
  }

  @Override
  void computed(Delta delta) {
    long copies = delta.key().reader().integer();
    if (copies > 0) {
      emit(new Delta(0, Row.EMPTY, delta.row(), Math.multiplyExact(copies, delta.weight())));
    }
  }
}
