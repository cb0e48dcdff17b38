package io.catchment.state.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.schemas.rows.Row;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PackedStateMapsTest {
  private static final Row KEY = Row.of(1);
  private static final Row NAME = Row.of(2);
  private static final Row MEMBER = Row.of(3);
  private static final Row REPETITIVE = Row.of("ab".repeat(200));

  private final MemoryStore store = new MemoryStore();

  @Test
  void readsAValueThatWasStoredCompressed() {
    store.put(
        KEY,
        new Row(
            HexFormat.of().parseHex("03fe6519df000302020302039303910361620200ff77506261626162")));

    assertThat(new PackedStateMaps(store, KEY).stateMap(NAME).get(MEMBER)).isEqualTo(REPETITIVE);
  }

  @Test
  void compressesAValueThatWasStoredPlainOnceItIsSaved() {
    Row plain = Row.of(null, NAME, MEMBER, REPETITIVE);
    store.put(KEY, plain);

    new PackedStateMaps(store, KEY).save();

    assertThat(store.get(KEY).size()).isLessThan(plain.size() / 4);
    assertThat(new PackedStateMaps(store, KEY).stateMap(NAME).get(MEMBER)).isEqualTo(REPETITIVE);
  }

  @Test
  void holdsWhatAMapHoldsWhetherPlainCompressedOrMoved() {
    for (int seed = 0; seed < 200; seed++) {
      var random = new Random(seed);
      var own = new MemoryStore();
      Map<Row, Row> expected = new HashMap<>();
      int longest = 1 << random.nextInt(14);
      for (int step = 0; step < 30; step++) {
        var stateMaps = new PackedStateMaps(own, KEY);
        StateMap stateMap = stateMaps.stateMap(NAME);
        assertThat(stateMap).as("seed %d", seed).hasSameElementsAs(expected.entrySet());

        Row member = Row.of(random.nextInt(8));
        if (random.nextInt(3) == 0) {
          stateMap.remove(member);
          expected.remove(member);
        } else {
          byte[] value = new byte[random.nextInt(longest)];
          if (random.nextBoolean()) {
            random.nextBytes(value);
          }
          stateMap.put(member, new Row(value));
          expected.put(member, new Row(value));
        }
        stateMaps.save();
      }
    }
  }
}
