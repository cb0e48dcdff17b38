package io.catchment.schemas.plan;

import io.catchment.schemas.rows.RowList;
import io.catchment.schemas.types.Column;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** One step in the upkeep of a bag of rows. */
public sealed interface Step extends Serializable {
  /** The fields of the rows that the step gives. */
  List<Column> columns();

  /** The changes to a table, as its mirror gives them. */
  record Scan(String table, List<Column> columns) implements Step {}

  /** Rows that are inserted once, in the first epoch. */
  record Constant(String origin, RowList rows, List<Column> columns) implements Step {}

  /**
   * The rows of {@code input}, whose first field is their source. An insertion waits while the
   * source is above level 1 via the view's mention with this number.
   */
  record Defer(Compute input, int mention) implements Step {
    @Override
    public List<Column> columns() {
      return input.columns();
    }
  }

  /** The rows of {@code input} for which each condition in turn is TRUE, mapped to outputs. */
  record Compute(Step input, List<Expr> conditions, List<Expr> outputs, List<Column> columns)
      implements Step {
    public Compute {
      if (outputs.size() != columns.size()) {
        throw new IllegalArgumentException("each output has a column: " + columns);
      }
    }
  }

  /**
   * The join of any number of sides on one key, which is the first {@code keyWidth} fields of each.
   * Gives the key, then the other fields of each side in turn.
   *
   * @param stage tells this join's state from that of the view's other joins
   */
  record Join(int stage, int keyWidth, List<Compute> sides) implements Step {
    @Override
    public List<Column> columns() {
      List<Column> columns = new ArrayList<>(sides.get(0).columns().subList(0, keyWidth));
      sides.forEach(
          side -> columns.addAll(side.columns().subList(keyWidth, side.columns().size())));
      return columns;
    }
  }
}
