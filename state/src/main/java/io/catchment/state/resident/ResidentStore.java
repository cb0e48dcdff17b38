package io.catchment.state.resident;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.rows.Row;
import io.catchment.state.store.StateMap;
import io.catchment.state.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A store in front of one on disk, in which a read or write of one small entry costs as much as a
 * few kilobytes in one piece. While a {@link KeyGroupState} fits on the heap, reading it costs the
 * disk nothing, and writing only its bytes. After {@link #save}, the store on disk has everything,
 * key group by key group, so it can be copied, split and merged as before.
 */
public final class ResidentStore implements Store, AutoCloseable {
  private final Store disk;
  private final Map<Integer, KeyGroupState> areas = new HashMap<>();

  /**
   * @param journals for each key group that will be used, a state map on disk within that key group
   * @param isNew whether nothing is on disk. Otherwise a key group that has no journal stays there
   */
  public ResidentStore(
      Store disk, Map<Integer, StateMap> journals, boolean isNew, HeapQuota quota) {
    this.disk = disk;
    journals.forEach(
        (number, journal) ->
            areas.put(number, new KeyGroupState(StoreWrites.to(disk), journal, quota)));
    if (isNew) {
      areas.values().forEach(KeyGroupState::begin);
    }
  }

  /** Brings the store on disk up to date. */
  public void save() {
    areas.values().forEach(KeyGroupState::save);
  }

  /** The keys that have a value here. Once this has been called, all others have one on disk. */
  public List<Row> residentKeys() {
    List<Row> keys = new ArrayList<>();
    for (KeyGroupState area : areas.values()) {
      KeyGroupTables contents = area.contents();
      if (contents != null) {
        contents.entries(StoreWrites.VALUES).forEach(entry -> keys.add(entry.getKey()));
      }
    }
    return keys;
  }

  /** Of the key groups that have been used, those that are not resident. */
  public long areasOnDisk() {
    return areas.values().stream().filter(KeyGroupState::isKnownToBeOnDisk).count();
  }

  /** Gives back its heap, and loses what is not saved. */
  @Override
  public void close() {
    areas.values().forEach(KeyGroupState::close);
    areas.clear();
  }

  @Override
  public int keyGroupOf(Row key) {
    return disk.keyGroupOf(key);
  }

  @Override
  public boolean gainsByOrder() {
    return areasOnDisk() > 0;
  }

  @Override
  public @Nullable Row get(Row key) {
    KeyGroupTables contents = area(key).contents();
    return contents == null ? disk.get(key) : contents.get(StoreWrites.VALUES, key);
  }

  @Override
  public void put(Row key, Row value) {
    KeyGroupState area = area(key);
    if (area.contents() == null) {
      disk.put(key, value);
    } else {
      area.write(StoreWrites.VALUES, key, value);
    }
  }

  @Override
  public void remove(Row key) {
    KeyGroupState area = area(key);
    if (area.contents() == null) {
      disk.remove(key);
    } else {
      area.write(StoreWrites.VALUES, key, null);
    }
  }

  @Override
  public StateMap stateMap(Row key, Row name) {
    KeyGroupState area = area(key);
    StateMap onDisk = disk.stateMap(key, name);
    return area.contents() == null
        ? onDisk
        : new ResidentStateMap(area, StoreWrites.stateMap(key, name), onDisk);
  }

  private KeyGroupState area(Row key) {
    return requireNonNull(areas.get(disk.keyGroupOf(key)), "a key of another subtask");
  }
}
