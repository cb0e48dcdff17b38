package io.catchment.state.batch;

import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Deltas on the heap, grouped by key. */
public final class Batch {
  private static final int LONGEST_SCAN = 8;

  private final Map<Row, List<Change>> byKey = new HashMap<>();
  private final Budget budget;

  public Batch(long bytes) {
    budget = new Budget(bytes);
  }

  public void add(Delta delta) {
    List<Change> changes = byKey.computeIfAbsent(delta.key(), key -> new ArrayList<>(2));
    Change change = new Change(delta.side(), delta.row(), delta.weight());
    // Runs of one row are common, and merging them here keeps them out of the budget.
    if (changes.isEmpty() || !mergeInto(changes, changes.size() - 1, change)) {
      changes.add(change);
      budget.spend(delta.key().size() + delta.row().size());
    }
  }

  public boolean isFull() {
    return budget.isSpent();
  }

  /** Hands over each key whose changes do not cancel, with the net changes, and forgets them. */
  public void drain(BiConsumer<Row, List<Change>> consumer) {
    byKey.forEach(
        (key, changes) -> {
          List<Change> net = net(changes);
          if (!net.isEmpty()) {
            consumer.accept(key, net);
          }
        });
    byKey.clear();
    budget.reset();
  }

  /** One change for each side and row whose weights do not add up to 0. */
  static List<Change> net(List<Change> changes) {
    if (changes.size() == 1) {
      return changes.get(0).weight() == 0 ? List.of() : changes;
    }
    List<Change> net = new ArrayList<>(changes.size());
    if (changes.size() <= LONGEST_SCAN) {
      for (Change change : changes) {
        int at = 0;
        while (at < net.size() && !mergeInto(net, at, change)) {
          at++;
        }
        if (at == net.size()) {
          net.add(change);
        }
      }
    } else {
      Map<Change, Integer> places = new HashMap<>(2 * changes.size());
      for (Change change : changes) {
        Integer at = places.putIfAbsent(new Change(change.side(), change.row(), 0), net.size());
        if (at == null || !mergeInto(net, at, change)) {
          net.add(change);
        }
      }
    }
    net.removeIf(change -> change.weight() == 0);
    return net;
  }

  private static boolean mergeInto(List<Change> changes, int at, Change change) {
    Change held = changes.get(at);
    if (held.side() != change.side() || !held.row().equals(change.row())) {
      return false;
    }
    changes.set(
        at, new Change(held.side(), held.row(), Math.addExact(held.weight(), change.weight())));
    return true;
  }
}
