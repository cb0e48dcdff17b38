package io.catchment.state.akdb;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Feature.Required;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.ColumnType;
import io.catchment.state.store.PackedStateMaps;
import io.catchment.state.store.StateMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Each holder's rows of one entity, by what they hold: the feature's one value, or one of its
 * columns. A feature with columns also has a tuple of whole rows, which says who has any. In that,
 * all hold {@link Value#NULL}.
 */
public final class Tuple {
  /** In place of a column: the feature's one value, or whole rows. */
  public static final int WHOLE = -1;

  private final int column;
  private final ValueComparison comparison;
  private final List<HolderValues> holdings;

  Tuple(FeaturePlan plan, PackedStateMaps stateMaps, int column) {
    Feature feature = plan.feature();
    ColumnType type =
        column == WHOLE && feature.hasColumns()
            ? ColumnType.STRING
            : plan.values().get(Math.max(column, 0)).type();
    this.column = column;
    this.comparison = new ValueComparison(type, feature.tolerance());
    this.holdings = new ArrayList<>(plan.holders().size());
    Function<Row, StateMap> own = name -> stateMaps.stateMap(EntityMapNames.inTuple(column, name));
    for (Feature.Holder holder : feature.holders()) {
      boolean bySource = column == WHOLE && holder.required() == Required.EACH;
      holdings.add(new HolderValues(own, holdings.size(), bySource, comparison));
    }
  }

  int column() {
    return column;
  }

  ValueComparison comparison() {
    return comparison;
  }

  /** In the order of the feature's holders. */
  public List<HolderValues> holdings() {
    return holdings;
  }

  public HolderValues holding(int holder) {
    return holdings.get(holder);
  }

  long rows() {
    long rows = 0;
    for (HolderValues holding : holdings) {
      rows += holding.rows();
    }
    return rows;
  }

  /** Writes the changes to the state maps, which their owner must save in turn. */
  void save() {
    holdings.forEach(HolderValues::save);
  }
}
