package io.catchment.state.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.schemas.rows.Row;
import io.catchment.state.compare.VersionComparison.Verdict;
import io.catchment.state.store.MemoryStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class VersionComparisonTest {
  private static final Row ORIGIN = Row.of("origin");

  @Test
  void givesExactlyTheDifferenceOfTwoKeyedVersions() {
    for (int seed = 0; seed < 200; seed++) {
      var random = new Random(seed);
      var store = new MemoryStore();
      Map<Row, Row> last = Map.of();
      for (int version = 0; version < 20; version++) {
        var comparison = new VersionComparison(store, ORIGIN);
        Map<Row, Row> now = new HashMap<>();
        for (int rows = random.nextInt(12); rows > 0; rows--) {
          Row key = Row.of(random.nextInt(8));
          Row digest = Row.of(random.nextInt(2));
          Verdict expected =
              now.putIfAbsent(key, digest) != null
                  ? Verdict.REPEATED
                  : digest.equals(last.get(key)) ? Verdict.SAME : Verdict.DIFFERENT;
          assertThat(comparison.put(key, digest)).as("seed %d", seed).isEqualTo(expected);
        }
        List<Row> lost = new ArrayList<>();
        comparison.finish((key, copies) -> lost.addAll(Collections.nCopies((int) copies, key)));
        assertThat(lost)
            .as("seed %d", seed)
            .containsExactlyInAnyOrderElementsOf(
                last.keySet().stream().filter(key -> !now.containsKey(key)).toList());
        last = now;
      }
      new VersionComparison(store, ORIGIN).finish((key, copies) -> {});
      assertThat(store.isEmpty()).as("an empty version leaves nothing; seed %d", seed).isTrue();
    }
  }

  @Test
  void givesExactlyTheDifferenceOfTwoBags() {
    for (int seed = 0; seed < 200; seed++) {
      var random = new Random(seed);
      var store = new MemoryStore();
      long[] last = new long[4];
      for (int version = 0; version < 20; version++) {
        var comparison = new VersionComparison(store, ORIGIN);
        long[] now = new long[4];
        long[] added = new long[4];
        long[] lost = new long[4];
        for (int rows = random.nextInt(10); rows > 0; rows--) {
          int row = random.nextInt(4);
          now[row]++;
          added[row] += comparison.add(Row.of(row)) ? 1 : 0;
        }
        comparison.finish((row, copies) -> lost[row.reader().smallInteger()] += copies);
        for (int row = 0; row < 4; row++) {
          assertThat(added[row]).as("seed %d", seed).isEqualTo(Math.max(0, now[row] - last[row]));
          assertThat(lost[row]).as("seed %d", seed).isEqualTo(Math.max(0, last[row] - now[row]));
        }
        last = now;
      }
    }
  }
}
