package io.catchment.state.batch;

import static java.util.Objects.requireNonNullElse;

import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.state.store.StateMap;
import io.catchment.state.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * All deltas of one epoch, for an operator that may act only on their sum. What does not fit on the
 * heap waits in a store, which is left as it was found by {@link #drain}.
 */
public final class EpochBuffer {
  private static final Row SPILL = Row.of("spill");

  private final Store store;
  private final Store overflow;
  private final DeltaBatch batch;
  private @Nullable StateMap spilled;

  /** Takes the store that the consumer reads, and one with the same keys in which to wait. */
  public EpochBuffer(Store store, Store overflow, long heapBytes) {
    this.store = store;
    this.overflow = overflow;
    this.batch = new DeltaBatch(heapBytes);
  }

  public void add(Delta delta) {
    batch.add(delta);
    if (batch.isFull()) {
      batch.drain(this::spill);
    }
  }

  /**
   * Hands over each key whose changes do not cancel, once, with the net changes. {@code
   * inStoredOrder} is for a consumer that reads the store.
   */
  public void drain(boolean inStoredOrder, BiConsumer<Row, List<NetChange>> consumer) {
    StateMap stateMap = spilled;
    if (stateMap == null) {
      if (inStoredOrder) {
        batch.drain(store, consumer);
      } else {
        batch.drain(consumer);
      }
      return;
    }
    batch.drain(this::spill);
    for (Map.Entry<Row, Row> entry : stateMap) {
      List<NetChange> changes = new ArrayList<>();
      for (RowReader reader = entry.getValue().reader(); reader.hasNext(); ) {
        changes.add(new NetChange(reader.smallInteger(), reader.row(), reader.integer()));
      }
      List<NetChange> net = DeltaBatch.net(changes);
      if (!net.isEmpty()) {
        consumer.accept(entry.getKey(), net);
      }
    }
    stateMap.clear();
    spilled = null;
  }

  private void spill(Row key, List<NetChange> changes) {
    if (spilled == null) {
      // Any key that arrived here is one that this subtask may store under.
      spilled = overflow.stateMap(key, SPILL);
    }
    RowWriter writer = new RowWriter().fields(requireNonNullElse(spilled.get(key), Row.EMPTY));
    for (NetChange change : changes) {
      writer.integer(change.side()).value(change.row()).integer(change.weight());
    }
    spilled.put(key, writer.build());
  }
}
