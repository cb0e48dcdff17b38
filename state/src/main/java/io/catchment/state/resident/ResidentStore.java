package io.catchment.state.resident;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.rows.Row;
import io.catchment.state.store.Shelf;
import io.catchment.state.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A store in front of one on disk, in which a read or write of one small entry costs as much as a
 * few kilobytes in one piece. While an {@link Area} fits on the heap, reading it costs the disk
 * nothing, and writing only its bytes. After {@link #save}, the store on disk has everything, area
 * by area, so it can be copied, split and merged as before.
 */
public final class ResidentStore implements Store, AutoCloseable {
  private final Store disk;
  private final Map<Integer, Area> areas = new HashMap<>();

  /**
   * @param journals for each area that will be used, a shelf on disk within that area
   * @param isNew whether nothing is on disk. Otherwise an area that has no journal stays there
   */
  public ResidentStore(
      Store disk, Map<Integer, Shelf> journals, boolean isNew, Allowance allowance) {
    this.disk = disk;
    journals.forEach(
        (number, journal) -> areas.put(number, new Area(Writes.to(disk), journal, allowance)));
    if (isNew) {
      areas.values().forEach(Area::begin);
    }
  }

  /** Brings the store on disk up to date. */
  public void save() {
    areas.values().forEach(Area::save);
  }

  /** The keys that have a value here. Once this has been called, all others have one on disk. */
  public List<Row> residentKeys() {
    List<Row> keys = new ArrayList<>();
    for (Area area : areas.values()) {
      Tables contents = area.contents();
      if (contents != null) {
        contents.entries(Writes.VALUES).forEach(entry -> keys.add(entry.getKey()));
      }
    }
    return keys;
  }

  /** Of the areas that have been used, those that are not resident. */
  public long areasOnDisk() {
    return areas.values().stream().filter(Area::isKnownToBeOnDisk).count();
  }

  /** Gives back its heap, and loses what is not saved. */
  @Override
  public void close() {
    areas.values().forEach(Area::close);
    areas.clear();
  }

  @Override
  public int areaOf(Row key) {
    return disk.areaOf(key);
  }

  @Override
  public boolean gainsByOrder() {
    return areasOnDisk() > 0;
  }

  @Override
  public @Nullable Row get(Row key) {
    Tables contents = area(key).contents();
    return contents == null ? disk.get(key) : contents.get(Writes.VALUES, key);
  }

  @Override
  public void put(Row key, Row value) {
    Area area = area(key);
    if (area.contents() == null) {
      disk.put(key, value);
    } else {
      area.write(Writes.VALUES, key, value);
    }
  }

  @Override
  public void remove(Row key) {
    Area area = area(key);
    if (area.contents() == null) {
      disk.remove(key);
    } else {
      area.write(Writes.VALUES, key, null);
    }
  }

  @Override
  public Shelf shelf(Row key, Row name) {
    Area area = area(key);
    Shelf onDisk = disk.shelf(key, name);
    return area.contents() == null
        ? onDisk
        : new ResidentShelf(area, Writes.shelf(key, name), onDisk);
  }

  private Area area(Row key) {
    return requireNonNull(areas.get(disk.areaOf(key)), "a key of another subtask");
  }
}
