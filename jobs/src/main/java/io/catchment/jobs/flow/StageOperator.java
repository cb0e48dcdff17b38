package io.catchment.jobs.flow;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.plan.Network;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.state.batch.Change;
import io.catchment.state.relevance.Meeting;
import io.catchment.state.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Runs all meets of one stage of a view's {@link Network}, and hands the totals on to the next
 * stage.
 */
final class StageOperator extends LevelOperator {
  private static final long serialVersionUID = 1L;

  private final Outbox.Address address;
  private final int stage;
  private transient Outbox outbox;
  private transient Map<Integer, Meeting> meetings;

  StageOperator(Outbox.Address address, int stage) {
    this.address = address;
    this.stage = stage;
  }

  @Override
  public void open() {
    outbox = new Outbox(this, address);
    meetings = new HashMap<>();
    Store store = store();
    for (int number = 0; number < address.meets().size(); number++) {
      Network.Meet meet = address.meets().get(number);
      if (meet.stage() == stage) {
        meetings.put(number, new Meeting(number, meet, store, totals(address.view()), outbox));
      }
    }
  }

  @Override
  public void processElement2(StreamRecord<Delta> record) {
    super.processElement2(record);
    if (getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
      emit(Side.TOTALS, record.getValue());
    }
  }

  @Override
  void apply(Row key, List<Change> changes) {
    requireNonNull(meetings.get(key.reader().smallInteger())).apply(key, changes);
  }

  @Override
  void review(List<Row> ownBuckets) {
    meetings.values().forEach(meeting -> meeting.review(totals(address.view()), ownBuckets));
    outbox.flush();
  }
}
