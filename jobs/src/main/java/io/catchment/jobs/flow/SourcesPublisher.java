package io.catchment.jobs.flow;

import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.Streams;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.rows.Row;
import io.catchment.state.batch.Change;
import io.catchment.state.sources.SourceTotals;
import java.util.List;

/** Publishes the {@link SourceTotals} that have changed. */
final class SourcesPublisher extends Publisher.OfDeltas {
  private static final long serialVersionUID = 1L;

  private transient SourceTotals totals;
  private long read;
  private long dropped;

  SourcesPublisher(Plan plan) {
    super(plan);
  }

  @Override
  public void open() {
    super.open();
    totals = new SourceTotals(store, plan.views().stream().map(ViewPlan::name).toList());
  }

  @Override
  void apply(Row key, List<Change> changes, long epoch) {
    publish(encoder(Streams.SOURCES).record(epoch, totals.apply(key, changes, epoch)));
    read += SourceTotals.sum(changes, SourceTotals.CHANGES);
    dropped += SourceTotals.sum(changes, SourceTotals.DROPPED);
  }

  @Override
  void applied(long epoch) {
    emit(Side.SIGNALS, Signal.counted(Totals.READ, read));
    emit(Side.SIGNALS, Signal.counted(Totals.DROPPED, dropped));
    read = 0;
    dropped = 0;
  }
}
