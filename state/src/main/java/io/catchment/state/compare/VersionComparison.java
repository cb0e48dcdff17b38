package io.catchment.state.compare;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.store.StateMap;
import io.catchment.state.store.Store;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/**
 * Compares one new version of an origin with the last: Δ = new − old, by mark and sweep. Nothing is
 * held on the heap. A row costs one read and one write, and the old version is walked only if some
 * of it was not seen again.
 *
 * <p>The origin's value is (version, copies of all members). Its state map maps each member to
 * (version that last had it, digest, copies before that version, copies in it).
 */
public final class VersionComparison {
  private static final Row MEMBERS = Row.of(0);
  private static final Row GONE = Row.of(1);

  /** What a row with a key is, next to the last version. */
  public enum Verdict {
    SAME,
    /** New or changed. */
    DIFFERENT,
    /** An earlier row of this version has its key. It changes nothing. */
    REPEATED
  }

  private record Entry(long version, Row digest, long before, long now) {
    static Entry decode(Row row) {
      RowReader reader = row.reader();
      return new Entry(reader.integer(), reader.row(), reader.integer(), reader.integer());
    }

    Row encode() {
      return Row.of(version, digest, before, now);
    }

    Entry asOf(long current) {
      return version == current ? this : new Entry(current, digest, now, 0);
    }
  }

  private final Store store;
  private final Row origin;
  private final StateMap members;
  private final long version;
  private long unseen;
  private long seen;

  /** Begins a version. It must be finished before the store is saved. */
  public VersionComparison(Store store, Row origin) {
    Row saved = store.get(origin);
    RowReader last = (saved == null ? Row.of(0, 0) : saved).reader();
    this.store = store;
    this.origin = origin;
    this.members = store.stateMap(origin, MEMBERS);
    this.version = last.integer() + 1;
    this.unseen = last.integer();
  }

  /** Takes a row that its key identifies. */
  public Verdict put(Row key, Row digest) {
    Entry entry = find(key);
    if (entry.now() > 0) {
      return Verdict.REPEATED;
    }
    return !mark(key, entry, digest) && entry.digest().equals(digest)
        ? Verdict.SAME
        : Verdict.DIFFERENT;
  }

  /** Takes a row whose repeats add up. True if the last version had fewer copies of it. */
  public boolean add(Row row) {
    return mark(row, find(row), Row.EMPTY);
  }

  /** Ends the version, and gives each key or row that has lost copies, with their number. */
  public void finish(ObjLongConsumer<Row> lost) {
    if (unseen > 0) {
      sweep(lost);
    }
    if (seen == 0) {
      store.remove(origin);
    } else {
      store.put(origin, Row.of(version, seen));
    }
  }

  private Entry find(Row member) {
    Row saved = members.get(member);
    return saved == null ? new Entry(version, Row.EMPTY, 0, 0) : Entry.decode(saved).asOf(version);
  }

  private boolean mark(Row member, Entry entry, Row digest) {
    members.put(member, new Entry(version, digest, entry.before(), entry.now() + 1).encode());
    boolean isNew = entry.now() >= entry.before();
    seen++;
    unseen -= isNew ? 0 : 1;
    return isNew;
  }

  /** A state map must not change while it is walked, so what is gone waits on another. */
  private void sweep(ObjLongConsumer<Row> lost) {
    StateMap gone = store.stateMap(origin, GONE);
    for (Map.Entry<Row, Row> member : members) {
      Entry entry = Entry.decode(member.getValue()).asOf(version);
      if (entry.now() < entry.before()) {
        lost.accept(member.getKey(), entry.before() - entry.now());
      }
      if (entry.now() == 0) {
        gone.put(member.getKey(), Row.EMPTY);
      }
    }
    gone.forEach(member -> members.remove(member.getKey()));
    gone.clear();
  }
}
