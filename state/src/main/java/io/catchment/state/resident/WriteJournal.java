package io.catchment.state.resident;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.state.store.Compression;
import io.catchment.state.store.StateMap;
import org.jspecify.annotations.Nullable;

/**
 * The writes to one key group, in order, many to an entry of a state map.
 *
 * <p>Stored as blocks under the numbers from 0 on, at least one, each under {@link Compression}. A
 * block is pairs of fields: NULL and the table of the pairs that follow, as it begins; a member and
 * its value, NULL if it was removed; or two NULLs, where the table was cleared.
 */
final class WriteJournal implements StoreWrites {
  private static final int BLOCK_BYTES = 16 * 1024;

  /** What a block costs on disk besides its contents. */
  private static final int BYTES_PER_BLOCK = 64;

  private static final int MOST_TIMES_LIVE = 2;

  private final StateMap stateMap;
  private RowWriter block = new RowWriter(0);
  private @Nullable Row table;
  private int blocks;
  private long bytes;

  WriteJournal(StateMap stateMap) {
    this.stateMap = stateMap;
  }

  /** Starts a journal where there is none. */
  void begin() {
    add(Row.of(null, VALUES));
  }

  /** Gives what is stored to {@code target}, and says whether there is a journal. Comes first. */
  boolean replay(StoreWrites target) {
    for (Row stored; (stored = stateMap.get(Row.of(blocks))) != null; ) {
      Row full = Compression.expand(stored);
      count(full);
      replay(full.reader(), target);
    }
    return blocks > 0;
  }

  private static void replay(RowReader pairs, StoreWrites target) {
    for (Row written = pairs.skip().row(); pairs.hasNext(); ) {
      Row first = pairs.rowOrNull();
      Row second = pairs.rowOrNull();
      if (first == null && second != null) {
        written = second;
      } else {
        target.write(written, first, second);
      }
    }
  }

  @Override
  public void write(Row written, @Nullable Row member, @Nullable Row value) {
    if (!written.equals(table)) {
      table = written;
      block.nothing().value(written);
    }
    block.value(member).value(value);
    if (block.size() >= BLOCK_BYTES) {
      flush();
    }
  }

  /**
   * Stores all writes so far. Once most of the journal is out of date, replaces it by the {@code
   * contents} to which it has led.
   */
  void save(KeyGroupTables contents) {
    if (bytes + block.size() > MOST_TIMES_LIVE * contents.liveBytes() + BLOCK_BYTES) {
      erase();
      begin();
      contents.copyTo(this);
    }
    flush();
    freeBuffer();
  }

  /** Leaves no journal. */
  void erase() {
    while (blocks > 0) {
      stateMap.remove(Row.of(--blocks));
    }
    bytes = 0;
    freeBuffer();
  }

  private void flush() {
    if (block.size() > 0) {
      add(block.build());
      table = null;
    }
  }

  /** Most key groups of most operators are idle. */
  private void freeBuffer() {
    block = new RowWriter(0);
    table = null;
  }

  private void add(Row full) {
    stateMap.put(Row.of(blocks), Compression.shrink(full));
    count(full);
  }

  private void count(Row full) {
    blocks++;
    bytes += full.size() + BYTES_PER_BLOCK;
  }
}
