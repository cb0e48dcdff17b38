package io.catchment.jobs.flow;

import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.state.batch.Budget;
import io.catchment.state.join.Join;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs one {@link Join}. */
final class JoinOperator extends EpochOperator<Delta>
    implements OneInputStreamOperator<Delta, Delta> {
  private static final long serialVersionUID = 1L;

  private final int sides;
  private transient Join join;

  JoinOperator(int sides) {
    this.sides = sides;
  }

  @Override
  public void open() {
    join =
        new Join(
            store(),
            sides,
            Budget.DEFAULT_BYTES,
            (row, weight) -> emit(new Delta(0, Row.EMPTY, row, weight)));
  }

  @Override
  public void processElement(StreamRecord<Delta> record) {
    join.accept(record.getValue());
  }

  @Override
  void drain(long epoch) {
    join.flush();
  }
}
