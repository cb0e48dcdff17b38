package io.catchment.state.resident;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A map of rows in a few arrays, so that the garbage collector has next to nothing to trace.
 * Entries are appended to {@link EntryPages}, and the live ones are copied once a third are dead. A
 * hash table with linear probing has their places.
 */
final class PackedHashTable implements Iterable<Map.Entry<Row, Row>> {
  private static final int FEWEST_SLOTS = 4;

  /** A smaller table grows by copying, since more pages would cost more than they hold. */
  private static final int ONE_PAGE_BYTES = 4096;

  private final long seed = ThreadLocalRandom.current().nextLong();
  private EntryPages entries = new EntryPages(0);

  /** Each is 0, or a member's hash in the upper half and its place plus one in the lower. */
  private long[] slots = new long[FEWEST_SLOTS];

  private int size;
  private int liveBytes;
  private int moves;

  boolean isEmpty() {
    return size == 0;
  }

  int liveBytes() {
    return liveBytes;
  }

  long heapBytes() {
    return entries.capacity() + (long) Long.BYTES * slots.length;
  }

  @Nullable Row get(Row member) {
    long slot = slots[find(member, member.hash(seed))];
    return slot == 0 ? null : entryIn(slot).skip().row();
  }

  void put(Row member, Row value) {
    int needed = member.size() + value.size();
    if (!entries.hasRoom(needed)
        && (entries.capacity() < ONE_PAGE_BYTES || entries.written() - liveBytes > liveBytes / 2)) {
      compact(needed);
    }
    int hash = member.hash(seed);
    int at = find(member, hash);
    long replaced = slots[at];
    slots[at] = slot(hash, entries.append(member, value));
    liveBytes += bytesIn(slots[at]);
    if (replaced != 0) {
      liveBytes -= bytesIn(replaced);
      return;
    }
    moves++;
    if (++size > slots.length - slots.length / 4) {
      rehash(2 * slots.length);
    }
  }

  void remove(Row member) {
    int gap = find(member, member.hash(seed));
    if (slots[gap] == 0) {
      return;
    }
    liveBytes -= bytesIn(slots[gap]);
    size--;
    moves++;
    // What was put past the gap because it was taken moves up, or a search would stop short of it.
    for (int at = wrap(gap + 1); slots[at] != 0; at = wrap(at + 1)) {
      if (wrap(at - hashIn(slots[at])) >= wrap(at - gap)) {
        slots[gap] = slots[at];
        gap = at;
      }
    }
    slots[gap] = 0;
    if (size < slots.length / 8) {
      rehash(slots.length / 2);
      compact(0);
    }
  }

  /** Meanwhile a member may get another value, but none may come or go. */
  @Override
  public Iterator<Map.Entry<Row, Row>> iterator() {
    return new Iterator<>() {
      private final int movesAtStart = moves;
      private int at;

      @Override
      public boolean hasNext() {
        if (moves != movesAtStart) {
          throw new ConcurrentModificationException();
        }
        while (at < slots.length && slots[at] == 0) {
          at++;
        }
        return at < slots.length;
      }

      @Override
      public Map.Entry<Row, Row> next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        RowReader entry = entryIn(slots[at++]);
        return Map.entry(entry.row(), entry.row());
      }
    };
  }

  /** The slot that has the member, or where it would be put. */
  private int find(Row member, int hash) {
    int at = wrap(hash);
    while (slots[at] != 0
        && !(hashIn(slots[at]) == hash && entryIn(slots[at]).skip().lastEquals(member))) {
      at = wrap(at + 1);
    }
    return at;
  }

  private void rehash(int length) {
    long[] old = slots;
    slots = new long[length];
    for (long slot : old) {
      if (slot != 0) {
        int at = wrap(hashIn(slot));
        while (slots[at] != 0) {
          at = wrap(at + 1);
        }
        slots[at] = slot;
      }
    }
  }

  private void compact(int needed) {
    EntryPages kept = new EntryPages(liveBytes + liveBytes / 2 + needed);
    for (int at = 0; at < slots.length; at++) {
      if (slots[at] != 0) {
        slots[at] = slot(hashIn(slots[at]), kept.copy(entries, placeIn(slots[at])));
      }
    }
    entries = kept;
  }

  private RowReader entryIn(long slot) {
    return entries.at(placeIn(slot));
  }

  private int bytesIn(long slot) {
    return entries.bytesAt(placeIn(slot));
  }

  private int wrap(int index) {
    return index & (slots.length - 1);
  }

  private static long slot(int hash, int place) {
    return ((long) hash << Integer.SIZE) | (place + 1L);
  }

  private static int hashIn(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }

  private static int placeIn(long slot) {
    return (int) slot - 1;
  }
}
