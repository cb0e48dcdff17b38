package io.catchment.jobs.flow;

import io.catchment.jobs.wire.DeltaCodec;
import io.catchment.jobs.wire.RowEventCodec;
import io.catchment.schemas.rows.Delta;
import io.catchment.state.mirror.RowEvent;
import org.apache.flink.util.OutputTag;

/** The side outputs by which operators reach those that all views and features share. */
final class Side {
  static final OutputTag<Delta> REJECTED = new OutputTag<>("rejected", DeltaCodec.TYPE);
  static final OutputTag<Delta> SOURCES = new OutputTag<>("sources", DeltaCodec.TYPE);
  static final OutputTag<Delta> RELEVANCE = new OutputTag<>("relevance", DeltaCodec.TYPE);
  static final OutputTag<Signal> SIGNALS = new OutputTag<>("signals", Signal.TYPE);

  /** Only the signals that an input has caught up. */
  static final OutputTag<Signal> LOADS = new OutputTag<>("loads", Signal.TYPE);

  private Side() {}

  static OutputTag<RowEvent> table(String name) {
    return new OutputTag<>("table/" + name, RowEventCodec.TYPE);
  }
}
