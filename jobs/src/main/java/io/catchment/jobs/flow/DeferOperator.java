package io.catchment.jobs.flow;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ValueText;
import io.catchment.state.batch.Batch;
import io.catchment.state.batch.Budget;
import io.catchment.state.relevance.Deferral;
import io.catchment.state.sources.SourceTotals;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs the {@link Deferral} of one mention. */
final class DeferOperator extends EpochOperator<Delta>
    implements OneInputStreamOperator<Delta, Delta>, Deferral.Listener {
  private static final long serialVersionUID = 1L;

  private final String view;
  private final String table;
  private transient Batch batch;
  private transient Deferral deferral;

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
  public void open() {
    batch = new Batch(Budget.DEFAULT_BYTES);
    deferral = new Deferral(store(), this);
  }

  @Override
  public void processElement(StreamRecord<Delta> record) {
    batch.add(record.getValue());
    if (batch.isFull()) {
      batch.drain(deferral::apply);
    }
  }

  @Override
  void drain(long epoch) {
    batch.drain(deferral::apply);
  }

  @Override
  public void passed(Row row, long weight) {
    emit(new Delta(0, Row.EMPTY, row, weight));
  }

  @Override
  public void waiting(String source, long more) {
    emit(Side.SOURCES, SourceTotals.count(source, table, SourceTotals.deferred(view), more));
  }
}
