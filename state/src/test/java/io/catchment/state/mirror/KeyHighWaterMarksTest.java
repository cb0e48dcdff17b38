package io.catchment.state.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.schemas.rows.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyHighWaterMarksTest {
  private static final Row NORTH = Row.of("north", 0);

  private record Address(Row shard, Row key) {}

  static IntStream seeds() {
    return IntStream.range(0, 20);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void areNeverBelowAStoredKeyHoweverTheJobIsRescaled(int seed) {
    var random = new Random(seed);
    Set<Address> stored = new HashSet<>();
    List<KeyHighWaterMarks> subtasks =
        List.of(KeyHighWaterMarks.ofNothing(), KeyHighWaterMarks.ofNothing());
    for (int run = 0; run < 5; run++) {
      for (int step = 0; step < 200; step++) {
        var address = new Address(Row.of(random.nextInt(300), random.nextInt(4)), key(random));
        holder(subtasks, address).cover(address.shard(), address.key());
        stored.add(address);
      }

      List<Row> snapshots = new ArrayList<>();
      subtasks.forEach(subtask -> snapshots.addAll(subtask.snapshot()));
      subtasks =
          Stream.generate(() -> KeyHighWaterMarks.restore(snapshots))
              .limit(1 + random.nextInt(4))
              .toList();

      for (Address address : stored) {
        assertThat(holder(subtasks, address).areBelow(address.shard(), address.key()))
            .as("seed %d, run %d, %s", seed, run, address)
            .isFalse();
      }
    }
  }

  private static KeyHighWaterMarks holder(List<KeyHighWaterMarks> subtasks, Address address) {
    return subtasks.get(Math.floorMod(address.shard().hashCode(), subtasks.size()));
  }

  private static Row key(Random random) {
    return switch (random.nextInt(5)) {
      case 0 -> Row.EMPTY;
      case 1 -> Row.of(random.nextLong() >> random.nextInt(64));
      case 2 -> Row.of("k".repeat(random.nextInt(100)));
      case 3 -> Row.of(random.nextInt(3), random.nextInt(1000));
      default -> Row.of(random.nextInt(1000));
    };
  }

  @Test
  void areBelowEachRisingIdOfAnOriginAlsoAfterARestore() {
    KeyHighWaterMarks highWaterMarks = KeyHighWaterMarks.ofNothing();
    highWaterMarks.cover(Row.of("south", 0), Row.of(Long.MAX_VALUE));
    highWaterMarks.cover(NORTH, Row.of("a long key ".repeat(10)));

    for (long id = 1; id < 1L << 40; id += 1 + id / 3) {
      Row shard = Row.of("north", id % 7);
      highWaterMarks = KeyHighWaterMarks.restore(highWaterMarks.snapshot());
      assertThat(highWaterMarks.areBelow(shard, Row.of(id))).as("id %d", id).isTrue();
      highWaterMarks.cover(shard, Row.of(id));
    }
  }
}
