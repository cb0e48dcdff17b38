package io.catchment.jobs.flow;

import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ValueText;
import io.catchment.state.batch.Batch;
import io.catchment.state.batch.Budget;
import io.catchment.state.batch.Change;
import io.catchment.state.relevance.Levels;
import java.util.List;

/** Sums the weights of rows by their source at each mention. */
final class DerivationsOperator extends ComputeOperator {
  private static final long serialVersionUID = 1L;

  private final List<Integer> vias;
  private final List<Column> sources;
  private transient Batch bySources;

  /** Takes the place of the view's first mention among all mentions. */
  DerivationsOperator(ViewPlan.Derivations derivations, Owner owner, int firstVia) {
    super(derivations.rows(), owner, 0, derivations.mentions().size());
    this.vias = derivations.mentions().stream().map(mention -> firstVia + mention).toList();
    this.sources = derivations.rows().columns();
  }

  @Override
  public void open() {
    super.open();
    bySources = new Batch(Budget.DEFAULT_BYTES);
  }

  @Override
  void computed(Delta delta) {
    bySources.add(delta);
    if (bySources.isFull()) {
      bySources.drain(this::count);
    }
  }

  @Override
  void drain(long epoch) {
    bySources.drain(this::count);
  }

  private void count(Row combination, List<Change> sum) {
    RowReader fields = combination.reader();
    for (int i = 0; i < vias.size(); i++) {
      Object source = fields.value(sources.get(i).type());
      if (source != null) {
        emit(Levels.derivations(ValueText.of(source), vias.get(i), sum.get(0).weight()));
      }
    }
  }
}
