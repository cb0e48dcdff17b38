package io.catchment.state.resident;

import io.catchment.schemas.rows.Row;
import io.catchment.state.store.HeapStateMap;
import io.catchment.state.store.StateMap;
import io.catchment.state.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A store of plain maps whose keys are numbers, in three key groups. It can be copied by key group.
 */
final class Disk implements Store {
  static final List<Integer> AREAS = List.of(0, 1, 2);
  private static final Row JOURNAL = Row.of("journal");

  final Map<Row, Row> values = new HashMap<>();
  private final Map<List<Row>, Map<Row, Row>> stateMaps = new HashMap<>();

  ResidentStore open(List<Integer> areas, HeapQuota quota) {
    Map<Integer, StateMap> journals = new HashMap<>();
    areas.forEach(area -> journals.put(area, journal(area)));
    return new ResidentStore(this, journals, entries() == 0, quota);
  }

  StateMap journal(int area) {
    return stateMap(Row.of(area), JOURNAL);
  }

  /** Takes over one key group of another, as a subtask does from a checkpoint. */
  Disk restore(Disk other, int area) {
    other.values.forEach(
        (key, value) -> {
          if (keyGroupOf(key) == area) {
            values.put(key, value);
          }
        });
    other.stateMaps.forEach(
        (name, stateMap) -> {
          if (keyGroupOf(name.get(0)) == area) {
            stateMaps.put(name, new HashMap<>(stateMap));
          }
        });
    return this;
  }

  long entries() {
    return maps().mapToLong(Map::size).sum();
  }

  long bytes() {
    return maps()
        .flatMap(map -> map.entrySet().stream())
        .flatMapToInt(entry -> IntStream.of(entry.getKey().size(), entry.getValue().size()))
        .sum();
  }

  private Stream<Map<Row, Row>> maps() {
    return Stream.concat(Stream.of(values), stateMaps.values().stream());
  }

  @Override
  public int keyGroupOf(Row key) {
    return key.reader().smallInteger() % AREAS.size();
  }

  @Override
  public Row get(Row key) {
    return values.get(key);
  }

  @Override
  public void put(Row key, Row value) {
    values.put(key, value);
  }

  @Override
  public void remove(Row key) {
    values.remove(key);
  }

  @Override
  public StateMap stateMap(Row key, Row name) {
    return new HeapStateMap(
        stateMaps.computeIfAbsent(List.of(key, name), unused -> new HashMap<>()));
  }
}
