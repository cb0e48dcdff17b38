package io.catchment.state.mirror;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.state.batch.Budget;
import io.catchment.state.mirror.Entry.Absent;
import io.catchment.state.mirror.Entry.Live;
import io.catchment.state.mirror.Entry.Parked;
import io.catchment.state.mirror.Entry.Waiting;
import io.catchment.state.store.Shelf;
import io.catchment.state.store.Store;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Emits (T + events) − T for a table T. Holds each row's last version, by shard and key. However
 * many events a key gets between two flushes, it costs one read and at most one write.
 */
public final class Mirror {
  private static final Row ROWS = Row.EMPTY;

  /** Takes what the mirror finds. */
  public interface Listener {
    void changed(Row row, long weight);

    /** A patch had no earlier version to take its fields from. */
    void unheld(Row complaint);

    /** Whether a row that a patch has just made whole may enter the table. */
    boolean admits(Row row, Row complaint);
  }

  private final Store store;
  private final Layout layout;
  private final Listener listener;
  private final Budget budget;
  private final Map<Row, Map<Row, Entry>> pending = new HashMap<>();
  private final RowWriter writer = new RowWriter();

  public Mirror(Store store, Layout layout, long bufferBytes, Listener listener) {
    this.store = store;
    this.layout = layout;
    this.listener = listener;
    this.budget = new Budget(bufferBytes);
  }

  public void accept(RowEvent event) {
    if (event instanceof RowEvent.Put put) {
      set(put.shard(), put.key(), new Live(layout.toStored(put.row())), put.row().size());
    } else if (event instanceof RowEvent.Delete delete) {
      set(delete.shard(), delete.key(), Absent.ABSENT, 0);
    } else if (event instanceof RowEvent.Patch patch) {
      patch(patch);
    } else if (event instanceof RowEvent.HandOver handOver) {
      handOver(handOver.shard(), handOver.key(), handOver.newKey());
    } else {
      truncate(event.shard());
    }
    if (budget.isSpent()) {
      flush();
    }
  }

  /** Stores all events so far and emits their net effect. */
  public void flush() {
    pending.forEach(
        (shard, entries) -> {
          Shelf rows = store.shelf(shard, ROWS);
          entries.forEach((key, entry) -> write(rows, key, entry));
        });
    pending.clear();
    budget.reset();
  }

  private void write(Shelf rows, Row key, Entry now) {
    Entry before = Entry.decode(rows.get(key));
    if (before.equals(now)) {
      return;
    }
    if (now.equals(Absent.ABSENT)) {
      rows.remove(key);
    } else {
      rows.put(key, now.encode(writer));
    }
    emit(before, -1);
    emit(now, 1);
  }

  private void emit(Entry entry, long weight) {
    if (entry instanceof Live live) {
      listener.changed(layout.toUsed(live.row()), weight);
    }
  }

  private void patch(RowEvent.Patch patch) {
    Row row = layout.toStored(patch.row());
    BitSet unchanged = layout.toStored(patch.unchanged());
    Entry earlier = get(patch.shard(), patch.handedOver() ? patch.key() : patch.earlierKey());
    Entry now;
    if (earlier instanceof Live live) {
      now = admit(fill(row, unchanged, live.row()), patch.complaint());
    } else if (earlier instanceof Parked parked && patch.handedOver()) {
      now = admit(fill(row, unchanged, parked.row()), patch.complaint());
    } else if (earlier instanceof Waiting waiting && patch.key().equals(patch.earlierKey())) {
      Row filled = fill(row, unchanged, waiting.row());
      unchanged.and(waiting.missing());
      now =
          unchanged.isEmpty()
              ? admit(filled, patch.complaint())
              : new Waiting(filled, unchanged, patch.complaint());
    } else if (patch.handedOver()) {
      now = new Waiting(row, unchanged, patch.complaint());
    } else {
      listener.unheld(patch.complaint());
      now = Absent.ABSENT;
    }
    int size = now instanceof Live live ? live.row().size() : row.size();
    set(patch.shard(), patch.key(), now, size);
  }

  private Entry admit(Row row, Row complaint) {
    return listener.admits(layout.toUsed(row), complaint) ? new Live(row) : Absent.ABSENT;
  }

  private void handOver(Row shard, Row key, Row newKey) {
    Entry target = get(shard, newKey);
    if (get(shard, key) instanceof Live leaving) {
      Row row = leaving.row();
      if (target instanceof Waiting waiting) {
        set(
            shard,
            newKey,
            admit(fill(waiting.row(), waiting.missing(), row), waiting.complaint()),
            row.size());
      } else if (!(target instanceof Live)) {
        set(shard, newKey, new Parked(row), row.size());
      }
    } else if (target instanceof Waiting waiting) {
      listener.unheld(waiting.complaint());
      set(shard, newKey, Absent.ABSENT, 0);
    }
    set(shard, key, Absent.ABSENT, 0);
  }

  private void truncate(Row shard) {
    pending.remove(shard);
    Shelf rows = store.shelf(shard, ROWS);
    rows.forEach(stored -> emit(Entry.decode(stored.getValue()), -1));
    rows.clear();
  }

  private Entry get(Row shard, Row key) {
    Entry buffered = pending.getOrDefault(shard, Map.of()).get(key);
    return buffered != null ? buffered : Entry.decode(store.shelf(shard, ROWS).get(key));
  }

  private void set(Row shard, Row key, Entry entry, int rowBytes) {
    pending.computeIfAbsent(shard, unused -> new HashMap<>()).put(key, entry);
    budget.spend(key.size() + rowBytes);
  }

  private Row fill(Row row, BitSet missing, Row earlier) {
    RowReader given = row.reader();
    RowReader held = earlier.reader();
    for (int position = 0; given.hasNext(); position++) {
      (missing.get(position) ? held : given).copyTo(writer);
      (missing.get(position) ? given : held).skip();
    }
    return writer.build();
  }
}
