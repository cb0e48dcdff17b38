package io.catchment.state.akdb;

import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.state.store.PackedShelves;
import java.util.ArrayList;
import java.util.List;

/**
 * What is known of one entity: each holder's rows, and the mismatches that are accepted. Those are
 * stored on {@link Shelves#ACCEPTED}, as (holder, found, expected) with a count.
 */
final class Tuple {
  private final PackedShelves shelves;
  private final Comparison comparison;
  private final List<Holding> holdings;

  Tuple(FeaturePlan plan, PackedShelves shelves) {
    this.shelves = shelves;
    this.comparison = new Comparison(plan.valueType(), plan.feature().tolerance());
    this.holdings = new ArrayList<>(plan.holders().size());
    for (int holder = 0; holder < plan.holders().size(); holder++) {
      holdings.add(new Holding(shelves, holder, comparison));
    }
  }

  Comparison comparison() {
    return comparison;
  }

  /** In the order of the feature's holders. */
  List<Holding> holdings() {
    return holdings;
  }

  Holding holding(int holder) {
    return holdings.get(holder);
  }

  /** Counts rows that accept a mismatch, and says whether the first came or the last went. */
  boolean countAcceptance(Row acceptance, long rows) {
    long count = shelves.shelf(Shelves.ACCEPTED).count(acceptance, rows);
    return count == 0 || count == rows;
  }

  boolean accepts(int holder, Message message) {
    return message.isMismatch()
        && shelves.shelf(Shelves.ACCEPTED).get(message.acceptance(holder)) != null;
  }

  /** Writes the changes to the shelves, which their owner must save in turn. */
  void save() {
    holdings.forEach(Holding::save);
  }
}
