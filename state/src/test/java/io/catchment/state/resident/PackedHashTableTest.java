package io.catchment.state.resident;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catchment.schemas.rows.Row;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PackedHashTableTest {
  @Test
  void holdsWhatAMapHoldsAsItGrowsAndShrinks() {
    for (int seed = 0; seed < 40; seed++) {
      var random = new Random(seed);
      var table = new PackedHashTable();
      Map<Row, Row> expected = new HashMap<>();
      int members = 1 << random.nextInt(11);
      for (int percentPut : new int[] {90, 3, 50, 0}) {
        for (int step = 0; step < 4 * members; step++) {
          Row member = Row.of(random.nextInt(members));
          assertThat(table.get(member)).as("seed %d", seed).isEqualTo(expected.get(member));
          if (random.nextInt(100) < percentPut) {
            Row value = Row.of("v".repeat(random.nextInt(200)));
            table.put(member, value);
            expected.put(member, value);
          } else {
            table.remove(member);
            expected.remove(member);
          }
        }
        assertThat(table)
            .as("seed %d", seed)
            .containsExactlyInAnyOrderElementsOf(expected.entrySet());
        assertThat(table.liveBytes())
            .as("seed %d", seed)
            .isEqualTo(
                expected.entrySet().stream()
                    .mapToInt(entry -> Row.of(entry.getKey(), entry.getValue()).size())
                    .sum());
      }
    }
  }

  @Test
  void holdsEntriesOfAnySizeAcrossPages() {
    for (int seed = 0; seed < 10; seed++) {
      var random = new Random(seed);
      var table = new PackedHashTable();
      Map<Row, Row> expected = new HashMap<>();
      for (int step = 0; step < 400; step++) {
        // Some are within a few bytes of a power of two, as the size of a page is.
        int size = 1 << random.nextInt(21);
        byte[] value = new byte[Math.max(0, size - random.nextInt(step % 2 == 0 ? size : 24))];
        random.nextBytes(value);
        Row member = Row.of(random.nextInt(100));
        table.put(member, new Row(value));
        expected.put(member, new Row(value));
      }
      expected.forEach((member, value) -> assertThat(table.get(member)).isEqualTo(value));
    }
  }

  @Test
  void anEmptyEntryDoesNotJoinOneThatIsLargerThanAPage() {
    var before = new EntryPages(0);
    var after = new EntryPages(0);
    after.copy(before, before.append(Row.of(1), new Row(new byte[1 << 20])));

    int place = after.append(Row.EMPTY, Row.EMPTY);

    assertThat(after.at(place).row()).isEqualTo(Row.EMPTY);
  }

  @Test
  void keepsItsHeapInProportionToItsLiveEntries() {
    var table = new PackedHashTable();
    Row value = Row.of("v".repeat(200));
    for (int step = 0; step < 100_000; step++) {
      table.put(Row.of(step % 10_000), value);
      if (step > 100) {
        assertThat((double) table.heapBytes() / table.liveBytes())
            .as("step %d", step)
            .isLessThan(2.1);
      }
    }
  }

  @Test
  void aPassFailsIfAMemberGoesMeanwhile() {
    var table = new PackedHashTable();
    table.put(Row.of(1), Row.EMPTY);
    table.put(Row.of(2), Row.EMPTY);

    assertThatThrownBy(() -> table.forEach(entry -> table.remove(entry.getKey())))
        .isInstanceOf(ConcurrentModificationException.class);
  }
}
