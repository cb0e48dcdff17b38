package io.catchment.state.resident;

import io.catchment.schemas.rows.Row;
import io.catchment.state.store.Shelf;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one area. It is resident, with all its contents on the heap and a {@link Journal} on
 * disk, until it outgrows its {@link Allowance}. From then on its entries are on disk one by one.
 */
final class Area implements Writes {
  private final Writes disk;
  private final Journal journal;
  private final Allowance allowance;
  private @Nullable Tables contents = new Tables();
  private boolean loaded;

  Area(Writes disk, Shelf journal, Allowance allowance) {
    this.disk = disk;
    this.journal = new Journal(journal);
    this.allowance = allowance;
  }

  /** For an area of which nothing is on disk. */
  void begin() {
    journal.begin();
    loaded = true;
  }

  /** Null if the area is on disk. The first call reads the journal. */
  @Nullable Tables contents() {
    if (!loaded) {
      loaded = true;
      if (!journal.replay(this::apply) || contents == null) {
        contents = null;
        journal.erase();
      }
    }
    return contents;
  }

  boolean isKnownToBeOnDisk() {
    return contents == null;
  }

  /** Comes after the first call of {@link #contents}. */
  @Override
  public void write(Row table, @Nullable Row member, @Nullable Row value) {
    apply(table, member, value);
    if (contents == null) {
      journal.erase();
    } else {
      journal.write(table, member, value);
    }
  }

  void save() {
    if (loaded && contents != null) {
      journal.save(contents);
    }
  }

  /** Gives back its heap. It must not be used afterwards. */
  void close() {
    if (contents != null) {
      allowance.resize(contents.heapBytes(), 0);
      contents = null;
    }
  }

  private void apply(Row table, @Nullable Row member, @Nullable Row value) {
    Tables held = contents;
    if (held == null) {
      disk.write(table, member, value);
      return;
    }
    long before = held.heapBytes();
    held.write(table, member, value);
    if (held.heapBytes() != before && !allowance.resize(before, held.heapBytes())) {
      close();
      held.copyTo(disk);
    }
  }
}
