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

  static final OutputTag<Signal> SIGNALS = new OutputTag<>("signals", Signal.TYPE);

  /** Only the signals that an input has caught up. */
  static final OutputTag<Signal> LOADS = new OutputTag<>("loads", Signal.TYPE);

  /** What intakes tell the registry of origins. */
  static final OutputTag<InputNote> NOTES = new OutputTag<>("notes", InputNote.TYPE);

  /** What is known of the rows that a mirror lacks because they were rejected. */
  static final OutputTag<Delta> UNREADABLE = new OutputTag<>("unreadable", DeltaCodec.TYPE);

  /** The sources that a holder's rows have under {@code required: each}. */
  static final OutputTag<Signal> SOURCES_REQUIRED = new OutputTag<>("required", Signal.TYPE);

  /** Sources that have become known, and their witnesses. */
  static final OutputTag<Delta> WITNESSES = new OutputTag<>("witnesses", DeltaCodec.TYPE);

  /** Changes to the totals of a view's network, keyed by the view's name. */
  static final OutputTag<Delta> TOTALS = new OutputTag<>("totals", DeltaCodec.TYPE);

  private Side() {}

  /** The inputs of the meets of one stage. */
  static OutputTag<Delta> stage(int stage) {
    return new OutputTag<>("stage/" + stage, DeltaCodec.TYPE);
  }

  /** The distances via one mention, by its place among the mentions of all views. */
  static OutputTag<Delta> distances(int via) {
    return new OutputTag<>("distances/" + via, DeltaCodec.TYPE);
  }

  static OutputTag<RowEvent> table(String name) {
    return new OutputTag<>("table/" + name, RowEventCodec.TYPE);
  }
}
