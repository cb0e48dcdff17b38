package io.catchment.jobs.flow;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.rows.Delta;
import io.catchment.state.akdb.Linker;
import io.catchment.state.batch.Budget;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs one feature's {@link Linker}. */
final class LinkOperator extends EpochOperator<Delta>
    implements OneInputStreamOperator<Delta, Delta> {
  private static final long serialVersionUID = 1L;

  private final Feature feature;
  private transient Linker linker;

  LinkOperator(Feature feature) {
    this.feature = feature;
  }

  @Override
  public void open() {
    linker = new Linker(feature, store(), Budget.DEFAULT_BYTES, this::emit);
  }

  @Override
  public void processElement(StreamRecord<Delta> record) {
    linker.accept(record.getValue());
  }

  @Override
  void drain(long epoch) {
    linker.flush();
  }
}
