package io.catchment.jobs.flow;

import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.Streams;
import io.catchment.schemas.rows.Row;
import io.catchment.state.batch.Change;
import io.catchment.state.sources.SourceTotals;
import io.catchment.state.sources.SourceTotals.Counter;
import java.util.List;

/** Publishes the {@link SourceTotals} that have changed. */
final class SourcesPublisher extends Publisher.OfDeltas {
  private static final long serialVersionUID = 1L;

  private long read;
  private long dropped;

  SourcesPublisher(Plan plan) {
    super(plan);
  }

  @Override
  void apply(Row key, List<Change> changes, long epoch) {
    publish(
        encoder(Streams.SOURCES).record(epoch, new SourceTotals(store).apply(key, changes, epoch)));
    read += Counter.CHANGES.sum(changes);
    dropped += Counter.DROPPED.sum(changes);
  }

  @Override
  void applied(long epoch) {
    emit(Side.SIGNALS, Signal.counted(Totals.READ, read));
    emit(Side.SIGNALS, Signal.counted(Totals.DROPPED, dropped));
    read = 0;
    dropped = 0;
  }
}
