package io.catchment.jobs.input.postgres;

import static java.util.Objects.requireNonNull;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Channel;
import io.catchment.jobs.input.Spool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What waits to be emitted together, in order: changes, each on the channel of its server and part,
 * and remarks between them.
 */
final class Events implements AutoCloseable {
  /** Leaves room for what an event of the log has beyond one of the snapshot. */
  private static final int MOST_ROW_BYTES = Arrival.MAX_EVENT_BYTES - 1024;

  /**
   * In the spool, with the offset {@link #REMARK}, stands for the next remark. With another, it
   * says that the events after it are of that {@link Part#child}.
   */
  private static final byte[] MARK = {};

  private static final long REMARK = -1;

  private final Selection selection;
  private final String database;
  private final Spool spool = new Spool();
  private final Spool.Stretch records = spool.begin();
  private final List<Arrival> remarks = new ArrayList<>();
  private long child;

  Events(Selection selection) {
    this.selection = selection;
    database = selection.server().database();
  }

  void addFromSnapshot(Change change) {
    add(change, Change.Stamp.snapshot(database));
  }

  void add(Change change, Change.Stamp stamp) {
    turnTo(change.table().part().child());
    byte[] event = change.json(stamp);
    if (event.length <= MOST_ROW_BYTES) {
      records.add(stamp.lsn(), event);
    } else if (change.table().hasKey()) {
      // As with any row that is rejected, its earlier version must not stay.
      records.add(stamp.lsn(), change.asDelete().json(stamp));
      reject(change, event.length, stamp);
    } else {
      addToBag(Change.Op.DELETE, change.before(), change, stamp);
      addToBag(Change.Op.INSERT, change.after(), change, stamp);
    }
  }

  void addAll(Events others) {
    others.emitTo(
        arrival -> {
          if (arrival instanceof Arrival.Event event) {
            turnTo(Integer.toUnsignedLong(event.channel().partition()));
            records.add(event.offset(), requireNonNull(event.value()));
          } else {
            remark(arrival);
          }
        });
  }

  private void turnTo(long next) {
    if (child != next) {
      child = next;
      records.add(child, MARK);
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
      records.add(
          stamp.lsn(), (op == Change.Op.INSERT ? entering : entering.asDelete()).json(stamp));
    } else if (op == Change.Op.INSERT) {
      reject(whole, bytes, stamp);
    }
  }

  private void reject(Change change, int bytes, Change.Stamp stamp) {
    remark(
        new Arrival.Unreadable(
            selection.channel(0),
            stamp.lsn(),
            "a row of %s takes %d bytes, and the most is %d"
                .formatted(change.table().relation(), bytes, MOST_ROW_BYTES)));
  }

  /** One end of a part's resync. */
  void resync(Part part, boolean ends) {
    remark(new Arrival.Resync(selection.channel(part.child()), selection.physical(part), ends));
  }

  void remark(Arrival remark) {
    records.add(REMARK, MARK);
    remarks.add(remark);
  }

  long bytes() {
    return spool.bytes();
  }

  boolean isEmpty() {
    return bytes() == 0 && remarks.isEmpty();
  }

  void emitTo(Consumer<Arrival> output) {
    Iterator<Arrival> remarked = remarks.iterator();
    Channel[] current = {selection.channel(0)};
    records.forEach(
        (record, offset) -> {
          if (record.length > 0) {
            output.accept(new Arrival.Event(current[0], offset, record));
          } else if (offset == REMARK) {
            output.accept(remarked.next());
          } else {
            current[0] = selection.channel(offset);
          }
        });
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }
}
