package io.catchment.jobs.flow;

import io.catchment.jobs.output.Bundles;
import io.catchment.jobs.output.Publication;
import io.catchment.jobs.output.StreamEncoder;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.state.batch.Budget;
import io.catchment.state.batch.Change;
import io.catchment.state.batch.EpochBuffer;
import io.catchment.state.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * The last operator before the sink. Acts only at a barrier, on each key's net changes, so no row
 * or identity is published twice in an epoch. Tells {@link EpochsOperator} how many records it
 * wrote. Its second input says which inputs have caught up.
 */
abstract class Publisher extends EpochOperator<Publication>
    implements TwoInputStreamOperator<Delta, Signal, Publication> {
  private static final long BUFFER_BYTES = 4 * Budget.DEFAULT_BYTES;

  private static final long serialVersionUID = 1L;

  final Plan plan;
  Launch launch = Launch.local(false);
  transient Store store;
  transient Loads loads;
  private transient EpochBuffer buffer;
  private transient Bundles bundles;
  private transient Map<String, StreamEncoder> encoders;
  private transient Map<String, LongAdder> counts;
  private transient Hold hold;
  private transient @Nullable Difference held;
  private boolean republishing;

  Publisher(Plan plan) {
    this.plan = plan;
  }

  /** Takes all of an epoch's changes to one key. */
  abstract void apply(Row key, List<Change> changes, long epoch);

  /** Whether most calls of {@link #apply} do. */
  boolean readsStore() {
    return true;
  }

  /** Called after the epoch's last {@link #apply}. */
  void applied(long epoch) throws Exception {}

  /** What takes its records during a rebuild. */
  abstract Difference difference();

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    hold = new Hold(context.getOperatorStateStore(), launch);
  }

  @Override
  public void open() {
    store = store();
    loads = new Loads();
    buffer = newBuffer();
    encoders = new HashMap<>();
    counts = new HashMap<>();
    bundles = new Bundles(plan.pipeline().output(), this::emit);
    held = hold.isOn() ? difference() : null;
  }

  @Override
  public final void processElement1(StreamRecord<Delta> record) {
    add(record.getValue());
  }

  @Override
  public final void processElement2(StreamRecord<Signal> record) {
    Signal signal = record.getValue();
    if (signal.kind() == Signal.Kind.CAUGHT_UP) {
      loads.accept(signal);
    } else {
      hear(signal);
    }
  }

  /** Takes any other signal of its second input. */
  void hear(Signal signal) {}

  final void add(Delta delta) {
    buffer.add(delta);
  }

  @Override
  final void drain(long epoch) throws Exception {
    Difference difference = held;
    buffer.drain(
        readsStore() || difference != null,
        (key, changes) -> {
          if (difference != null) {
            difference.note(key, changes);
          }
          apply(key, changes, epoch);
        });
    applied(epoch);
    if (difference != null && isLoaded()) {
      hold.end();
      held = null;
      difference.publish(epoch);
    }
    bundles.flush();
    counts.forEach(
        (stream, count) ->
            emit(
                Side.SIGNALS,
                new Signal(Signal.Kind.PUBLISHED, stream, Long.toString(epoch), count.sum())));
    counts.clear();
  }

  /** Whether every input has caught up in this run. */
  final boolean isLoaded() {
    return plan.inputs().stream().allMatch(loads::isCaughtUp);
  }

  /** Whether a rebuild has yet to publish. */
  final boolean isHeld() {
    return held != null;
  }

  /** Publishes changes that the state has taken in already. */
  final void republish(Row key, List<Change> changes, long epoch) {
    republishing = true;
    apply(key, changes, epoch);
    republishing = false;
  }

  /** Whether {@link #apply} must leave the state alone. */
  final boolean isRepublishing() {
    return republishing;
  }

  final EpochBuffer newBuffer() {
    return new EpochBuffer(store, state().passing(), BUFFER_BYTES);
  }

  final GroupShelves groupShelves() {
    return state().groups();
  }

  final StreamEncoder encoder(String stream) {
    return Optional.ofNullable(held)
        .flatMap(difference -> difference.encoder(stream))
        .orElseGet(() -> encoders.computeIfAbsent(stream, name -> new StreamEncoder(plan, name)));
  }

  final void publish(Publication record) {
    if (held != null && held.keepsBack(record)) {
      return;
    }
    if (!record.isTombstone()) {
      counts.computeIfAbsent(record.stream(), stream -> new LongAdder()).increment();
    }
    bundles.add(record);
  }
}
