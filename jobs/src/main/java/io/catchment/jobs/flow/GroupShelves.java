package io.catchment.jobs.flow;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.rows.Row;
import io.catchment.state.store.Shelf;
import io.catchment.state.store.Store;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.apache.flink.runtime.state.KeyGroupRange;

/**
 * One shelf for each key group of a subtask. What is put on a key's shelf moves with that key when
 * the job is rescaled, and yet all of it can be listed. The key under which a group's shelf lies is
 * the least number that falls in the group, and is a stored format.
 */
final class GroupShelves {
  private final Store store;
  private final NavigableMap<Integer, Row> anchors = new TreeMap<>();

  GroupShelves(Store store, KeyGroupRange groups) {
    this.store = store;
    for (int number = 0; anchors.size() < groups.getNumberOfKeyGroups(); number++) {
      Row key = Row.of(number);
      if (groups.contains(store.areaOf(key))) {
        anchors.putIfAbsent(store.areaOf(key), key);
      }
    }
  }

  /** The shelf of a key that this subtask holds. */
  Shelf of(Row key, Row name) {
    return store.shelf(requireNonNull(anchors.get(store.areaOf(key))), name);
  }

  /** The shelf of each group. */
  Map<Integer, Shelf> all(Row name) {
    Map<Integer, Shelf> shelves = new TreeMap<>();
    anchors.forEach((group, anchor) -> shelves.put(group, store.shelf(anchor, name)));
    return shelves;
  }

  /** For what belongs to no key. */
  Shelf any(Row name) {
    return store.shelf(anchors.firstEntry().getValue(), name);
  }

  /** Hands over every entry, and leaves the shelves empty. */
  void drain(Row name, BiConsumer<Row, Row> entries) {
    for (Row anchor : anchors.values()) {
      Shelf shelf = store.shelf(anchor, name);
      shelf.forEach(entry -> entries.accept(entry.getKey(), entry.getValue()));
      shelf.clear();
    }
  }
}
