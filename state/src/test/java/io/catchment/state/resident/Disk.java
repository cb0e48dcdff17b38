package io.catchment.state.resident;

import io.catchment.schemas.rows.Row;
import io.catchment.state.store.HeapShelf;
import io.catchment.state.store.Shelf;
import io.catchment.state.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A store of plain maps whose keys are numbers, in three areas. It can be copied by area. */
final class Disk implements Store {
  static final List<Integer> AREAS = List.of(0, 1, 2);
  private static final Row JOURNAL = Row.of("journal");

  final Map<Row, Row> values = new HashMap<>();
  private final Map<List<Row>, Map<Row, Row>> shelves = new HashMap<>();

  ResidentStore open(List<Integer> areas, Allowance allowance) {
    Map<Integer, Shelf> journals = new HashMap<>();
    areas.forEach(area -> journals.put(area, journal(area)));
    return new ResidentStore(this, journals, entries() == 0, allowance);
  }

  Shelf journal(int area) {
    return shelf(Row.of(area), JOURNAL);
  }

  /** Takes over one area of another, as a subtask does from a checkpoint. */
  Disk restore(Disk other, int area) {
    other.values.forEach(
        (key, value) -> {
          if (areaOf(key) == area) {
            values.put(key, value);
          }
        });
    other.shelves.forEach(
        (name, shelf) -> {
          if (areaOf(name.get(0)) == area) {
            shelves.put(name, new HashMap<>(shelf));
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
    return Stream.concat(Stream.of(values), shelves.values().stream());
  }

  @Override
  public int areaOf(Row key) {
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
  public Shelf shelf(Row key, Row name) {
    return new HeapShelf(shelves.computeIfAbsent(List.of(key, name), unused -> new HashMap<>()));
  }
}
