package io.catchment.jobs.input.postgres;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How the parts that the tables have now differ from those whose rows have been emitted.
 *
 * @param come bags not yet read, and partitions that were made or attached
 * @param gone partitions that were dropped or detached
 */
record PartChanges(Set<Part> now, List<Capture> come, List<Capture> gone) {
  static PartChanges since(Progress.Position start, List<Followed> splits, List<Captured> tables) {
    Set<Part> scanned =
        splits.stream().flatMap(split -> Stream.ofNullable(split.scanned())).collect(toSet());
    return between(start.parts().isEmpty() ? scanned : start.parts(), tables);
  }

  static PartChanges between(Set<Part> emitted, List<Captured> tables) {
    List<Capture> present = Captured.partsOf(tables);
    Set<Part> now = present.stream().map(Capture::part).collect(toSet());
    List<Capture> gone = new ArrayList<>();
    for (Captured table : tables) {
      emitted.stream()
          .filter(part -> part.table() == table.relation().oid() && !now.contains(part))
          .forEach(part -> gone.add(new Capture(table.relation(), part, List.of(), List.of())));
    }
    return new PartChanges(
        now, present.stream().filter(capture -> !emitted.contains(capture.part())).toList(), gone);
  }

  boolean isEmpty() {
    return come.isEmpty() && gone.isEmpty();
  }
}
