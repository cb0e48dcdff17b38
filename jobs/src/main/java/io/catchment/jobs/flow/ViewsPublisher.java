package io.catchment.jobs.flow;

import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.rows.Row;
import io.catchment.state.batch.Change;
import java.util.Comparator;
import java.util.List;

/** Publishes the net change of each row of each view. A delta's side is its view. */
final class ViewsPublisher extends Publisher.OfDeltas {
  private static final long serialVersionUID = 1L;

  private final List<String> streams;

  ViewsPublisher(Plan plan) {
    super(plan);
    streams = plan.views().stream().map(ViewPlan::stream).toList();
  }

  @Override
  void apply(Row row, List<Change> changes, long epoch) {
    // With lineage one row can both go and come, under one Kafka key. It must go first.
    List<Change> ordered =
        changes.size() == 1
            ? changes
            : changes.stream().sorted(Comparator.comparingLong(Change::weight)).toList();
    for (Change change : ordered) {
      publish(encoder(streams.get(change.side())).delta(epoch, row, change.row(), change.weight()));
    }
  }
}
