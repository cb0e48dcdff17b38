package io.catchment.jobs.flow;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ValueText;
import io.catchment.state.batch.KeyedAlgorithm;
import io.catchment.state.relevance.Deferral;
import io.catchment.state.sources.SourceTotals;
import io.catchment.state.store.Store;

/** Runs the {@link Deferral} of one mention. */
final class DeferOperator extends KeyedOperator implements Deferral.Listener {
  private static final long serialVersionUID = 1L;

  private final String view;
  private final String table;

  DeferOperator(String view, String table) {
    this.view = view;
    this.table = table;
  }

  /** A row whose first field is its source, keyed as that source's distances are. */
  static Delta bySource(Delta delta, ColumnType sourceType) {
    String source = ValueText.of(requireNonNull(delta.row().reader().value(sourceType)));
    return new Delta(0, Row.of(source), delta.row(), delta.weight());
  }

  @Override
  KeyedAlgorithm algorithm(Store store) {
    return new Deferral(store, this)::apply;
  }

  @Override
  public void passed(Row row, long weight) {
    emit(row, weight);
  }

  @Override
  public void waiting(String source, long more) {
    emit(Side.SOURCES, SourceTotals.count(source, table, SourceTotals.deferred(view), more));
  }
}
