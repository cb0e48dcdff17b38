package io.catchment.jobs.plan;

import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Step;
import java.util.ArrayList;
import java.util.List;

/** Numbers the steps of one view that have state, and lists those that have several readers. */
final class Stages {
  private final String view;
  private final List<Step.Compute> shared = new ArrayList<>();
  private int count;

  Stages(String view) {
    this.view = view;
  }

  int next() {
    return ++count;
  }

  /** The same rows, computed once however often they are read. */
  Traced share(Traced rows) {
    if (rows.step() instanceof Step.Shared) {
      return rows;
    }
    shared.add(rows.give(Expr.Ref.to(rows.step().columns(), 0)));
    return new Traced(
        new Step.Shared(view, shared.size() - 1, rows.step().columns()),
        rows.columns(),
        rows.traces());
  }

  List<Step.Compute> shared() {
    return List.copyOf(shared);
  }
}
