package io.catchment.jobs.input.postgres;

import static java.util.Objects.requireNonNull;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Bundle;
import io.catchment.jobs.input.Channel;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The changes that wait to be emitted together, each on the channel of its server and partition.
 */
final class Events implements AutoCloseable {
  /** Leaves room for what an event of the log has beyond one of the snapshot. */
  private static final int MOST_ROW_BYTES = Arrival.MAX_EVENT_BYTES - 1024;

  /** In the bundle, says that the events after it are of the partition given as its offset. */
  private static final byte[] TURN = {};

  private final String database;
  private final String channel;
  private final Bundle bundle;
  private long partition;

  Events(Selection selection) {
    database = selection.server().database();
    channel = selection.channel();
    bundle = new Bundle(new Channel(Channel.Kind.LOG, channel, 0));
  }

  void addFromSnapshot(Change change) {
    add(change, Change.Stamp.snapshot(database));
  }

  void add(Change change, long lsn, long commitMillis) {
    add(change, new Change.Stamp(database, lsn, commitMillis));
  }

  private void add(Change change, Change.Stamp stamp) {
    if (partition != change.table().part().partition()) {
      partition = change.table().part().partition();
      bundle.add(partition, TURN);
    }
    byte[] event = change.json(stamp);
    if (event.length <= MOST_ROW_BYTES) {
      bundle.add(stamp.lsn(), event);
    } else if (change.table().hasKey()) {
      // As with any row that is rejected, its earlier version must not stay.
      bundle.add(stamp.lsn(), change.asDelete().json(stamp));
      reject(change, event.length, stamp);
    } else {
      addToBag(Change.Op.DELETE, change.before(), change, stamp);
      addToBag(Change.Op.INSERT, change.after(), change, stamp);
    }
  }

  /** A row is judged by its own size, so that it leaves the bag only if it has entered it. */
  private void addToBag(
      Change.Op op, @Nullable String @Nullable [] row, Change whole, Change.Stamp stamp) {
    if (row == null) {
      return;
    }
    var entering = new Change(whole.table(), Change.Op.INSERT, null, row);
    int bytes = entering.json(Change.Stamp.snapshot(database)).length;
    if (bytes <= MOST_ROW_BYTES) {
      bundle.add(
          stamp.lsn(), (op == Change.Op.INSERT ? entering : entering.asDelete()).json(stamp));
    } else if (op == Change.Op.INSERT) {
      reject(whole, bytes, stamp);
    }
  }

  private void reject(Change change, int bytes, Change.Stamp stamp) {
    bundle.addUnreadable(
        stamp.lsn(),
        "a row of %s takes %d bytes, and the most is %d"
            .formatted(change.table().relation(), bytes, MOST_ROW_BYTES));
  }

  /** Adds something that is emitted after all the changes. */
  void remark(Arrival remark) {
    bundle.remark(remark);
  }

  long bytes() {
    return bundle.bytes();
  }

  boolean isEmpty() {
    return bundle.isEmpty();
  }

  void emitTo(Consumer<Arrival> output) throws IOException {
    bundle.emitTo(
        new Consumer<>() {
          private Channel current = new Channel(Channel.Kind.LOG, channel, 0);

          @Override
          public void accept(Arrival arrival) {
            if (!(arrival instanceof Arrival.Event event)) {
              output.accept(arrival);
            } else if (requireNonNull(event.value()).length == 0) {
              current = new Channel(Channel.Kind.LOG, channel, (int) event.offset());
            } else {
              output.accept(new Arrival.Event(current, event.offset(), event.value()));
            }
          }
        });
  }

  @Override
  public void close() throws IOException {
    bundle.close();
  }
}
