package io.catchment.state.batch;

import io.catchment.schemas.rows.Delta;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Hands deltas to an algorithm as its operator would. */
public final class Deliveries {
  private Deliveries() {}

  public static void atOnce(List<Delta> deltas, KeyedAlgorithm algorithm) {
    var batch = new Batch(Long.MAX_VALUE);
    deltas.forEach(batch::add);
    batch.drain(algorithm::apply);
  }

  /** Shuffled and in several batches, so that retractions overtake their insertions. */
  public static void inAnyOrder(List<Delta> deltas, Random random, KeyedAlgorithm algorithm) {
    List<Delta> shuffled = new ArrayList<>(deltas);
    Collections.shuffle(shuffled, random);
    for (int from = 0; from < shuffled.size(); ) {
      int to = from + 1 + random.nextInt(shuffled.size() - from);
      atOnce(shuffled.subList(from, to), algorithm);
      from = to;
    }
  }

  public static Delta negated(Delta delta) {
    return new Delta(delta.side(), delta.key(), delta.row(), -delta.weight());
  }
}
