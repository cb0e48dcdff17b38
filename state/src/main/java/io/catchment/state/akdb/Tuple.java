package io.catchment.state.akdb;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Feature.Required;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.ColumnType;
import io.catchment.state.store.PackedShelves;
import io.catchment.state.store.Shelf;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Each holder's rows of one entity, by what they hold: the feature's one value, or one of its
 * columns. A feature with columns also has a tuple of whole rows, which says who has any. In that,
 * all hold {@link Value#NULL}.
 */
final class Tuple {
  /** In place of a column: the feature's one value, or whole rows. */
  static final int WHOLE = -1;

  private final int column;
  private final Comparison comparison;
  private final List<Holding> holdings;

  Tuple(FeaturePlan plan, PackedShelves shelves, int column) {
    Feature feature = plan.feature();
    ColumnType type =
        column == WHOLE && feature.hasColumns()
            ? ColumnType.STRING
            : plan.values().get(Math.max(column, 0)).type();
    this.column = column;
    this.comparison = new Comparison(type, feature.tolerance());
    this.holdings = new ArrayList<>(plan.holders().size());
    Function<Row, Shelf> own = name -> shelves.shelf(Shelves.inTuple(column, name));
    for (Feature.Holder holder : feature.holders()) {
      boolean bySource = column == WHOLE && holder.required() == Required.EACH;
      holdings.add(new Holding(own, holdings.size(), bySource, comparison));
    }
  }

  int column() {
    return column;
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

  long rows() {
    long rows = 0;
    for (Holding holding : holdings) {
      rows += holding.rows();
    }
    return rows;
  }

  /** Writes the changes to the shelves, which their owner must save in turn. */
  void save() {
    holdings.forEach(Holding::save);
  }
}
