package io.catchment.state.store;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All state maps of one key, kept in the key's value while they are small, so that using them costs
 * one read and one write. Past {@link #PACKED_BYTES} they move to the store's own state maps, where
 * a change costs only the entries that it touches.
 *
 * <p>Stored as NULL and then (state map, member, value) for each entry; or, once moved, as the
 * number of entries, which is never 0. See also {@link Compression}.
 */
public final class PackedStateMaps {
  /** A packed value is rewritten whole, so this bounds the cost of a change. */
  public static final int PACKED_BYTES = 16 * 1024;

  private final Store store;
  private final Row key;
  private final Map<Row, Map<Row, Row>> packed = new HashMap<>();
  private final boolean spilled;
  private long spilledEntries;

  public PackedStateMaps(Store store, Row key) {
    this(store, key, store.get(key));
  }

  /** For an owner that has read the key's value already. */
  public PackedStateMaps(Store store, Row key, @Nullable Row stored) {
    this.store = store;
    this.key = key;
    RowReader reader = (stored == null ? Row.NULL : Compression.expand(stored)).reader();
    spilled = !reader.nextIsNull();
    if (spilled) {
      spilledEntries = reader.integer();
    } else {
      for (reader.skip(); reader.hasNext(); ) {
        entries(reader.row()).put(reader.row(), reader.row());
      }
    }
  }

  public StateMap stateMap(Row name) {
    return spilled ? new Counted(store.stateMap(key, name)) : new HeapStateMap(entries(name));
  }

  /** Whether the entries have left the key's value. */
  public boolean isSpilled() {
    return spilled;
  }

  /** Writes the changes back. The state maps must not be used afterwards. */
  public void save() {
    if (spilled) {
      saveCount();
      return;
    }
    RowWriter writer = new RowWriter().nothing();
    int empty = writer.size();
    packed.forEach(
        (name, entries) -> entries.forEach((m, value) -> writer.value(name).value(m).value(value)));
    if (writer.size() == empty) {
      store.remove(key);
    } else if (writer.size() <= PACKED_BYTES) {
      store.put(key, Compression.shrink(writer.build()));
    } else {
      packed.forEach((name, entries) -> entries.forEach(store.stateMap(key, name)::put));
      spilledEntries = packed.values().stream().mapToLong(Map::size).sum();
      saveCount();
    }
  }

  private void saveCount() {
    if (spilledEntries == 0) {
      store.remove(key);
    } else {
      store.put(key, Row.of(spilledEntries));
    }
  }

  private Map<Row, Row> entries(Row name) {
    return packed.computeIfAbsent(name, unused -> new HashMap<>(4));
  }

  /** Counts entries, so that the key's value can go with the last of them. */
  private final class Counted implements StateMap {
    private final StateMap stateMap;

    Counted(StateMap stateMap) {
      this.stateMap = stateMap;
    }

    @Override
    public @Nullable Row get(Row member) {
      return stateMap.get(member);
    }

    @Override
    public void put(Row member, Row value) {
      spilledEntries += stateMap.get(member) == null ? 1 : 0;
      stateMap.put(member, value);
    }

    @Override
    public void remove(Row member) {
      if (stateMap.get(member) != null) {
        spilledEntries--;
        stateMap.remove(member);
      }
    }

    @Override
    public void clear() {
      stateMap.forEach(entry -> spilledEntries--);
      stateMap.clear();
    }

    @Override
    public Iterator<Map.Entry<Row, Row>> iterator() {
      return stateMap.iterator();
    }
  }
}
