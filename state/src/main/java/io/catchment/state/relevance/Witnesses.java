package io.catchment.state.relevance;

import static java.util.Objects.requireNonNullElse;

import io.catchment.schemas.plan.Cost;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts of witnesses by group and cost. A group's least cost is the lowest whose count is
 * positive, so a retraction uncovers the runner-up. Stored as (group, cost, count) for each count
 * that is not 0.
 */
public final class Witnesses {
  private final NavigableMap<Long, Long> counts = new TreeMap<>();

  public Witnesses(@Nullable Row stored) {
    for (RowReader reader = requireNonNullElse(stored, Row.EMPTY).reader(); reader.hasNext(); ) {
      add(reader.smallInteger(), reader.smallInteger(), reader.integer());
    }
  }

  public void add(int group, int cost, long more) {
    counts.merge(place(group, cost), more, (a, b) -> a + b == 0 ? null : Math.addExact(a, b));
  }

  public int least(int group) {
    for (Map.Entry<Long, Long> count :
        counts.subMap(place(group, 0), place(group + 1, 0)).entrySet()) {
      if (count.getValue() > 0) {
        return costOf(count.getKey());
      }
    }
    return Cost.IMPOSSIBLE;
  }

  /** Equal for two sets of witnesses if and only if each group has the same least cost in both. */
  Witnesses leastOnly() {
    Witnesses least = new Witnesses(null);
    counts.keySet().stream()
        .map(Witnesses::groupOf)
        .distinct()
        .filter(g -> least(g) < Cost.IMPOSSIBLE)
        .forEach(g -> least.add(g, least(g), 1));
    return least;
  }

  public Row encode() {
    RowWriter writer = new RowWriter();
    counts.forEach(
        (place, count) -> writer.integer(groupOf(place)).integer(costOf(place)).integer(count));
    return writer.build();
  }

  private static long place(int group, int cost) {
    return ((long) group << Integer.SIZE) | cost;
  }

  private static int costOf(long place) {
    return (int) place;
  }

  private static int groupOf(long place) {
    return (int) (place >> Integer.SIZE);
  }
}
