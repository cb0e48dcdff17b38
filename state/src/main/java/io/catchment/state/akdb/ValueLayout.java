package io.catchment.state.akdb;

import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.FeaturePlan.HolderPlan;
import io.catchment.schemas.plan.FeaturePlan.ValuePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.ValueText;
import io.catchment.state.akdb.rows.HolderRows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Reads what {@link HolderRows} gives for a row's values. For a feature's one value, that is a
 * {@link Value}. For columns it is a <i>cell</i> for each: the field as it is held if the column is
 * plain, or else a nested {@link Value}. Rows that agree then have the same bytes, and are compared
 * without being decoded.
 */
public final class ValueLayout {
  private final FeaturePlan plan;
  private final List<BitSet> columnsOf = new ArrayList<>();

  ValueLayout(FeaturePlan plan) {
    this.plan = plan;
    for (HolderPlan holder : plan.holders()) {
      BitSet columns = new BitSet();
      for (int column = 0; column < holder.fields().size(); column++) {
        columns.set(column, holder.fields().get(column) != HolderPlan.LACKING);
      }
      columnsOf.add(columns);
    }
  }

  /** Must not be changed. */
  BitSet columnsOf(int holder) {
    return columnsOf.get(holder);
  }

  public boolean hasAllColumns(int holder) {
    return columnsOf(holder).cardinality() == plan.values().size();
  }

  /** What a row holds in the tuple {@link Tuple#WHOLE}. */
  Value whole(Row held) {
    return plan.feature().hasColumns() ? Value.NULL : Value.decode(held);
  }

  Value value(Row cells, int column) {
    RowReader reader = cells.reader();
    for (int i = 0; i < column; i++) {
      reader.skip();
    }
    ValuePlan value = plan.values().get(column);
    if (!value.plain()) {
      return Value.decode(reader.row());
    }
    Row field = reader.field();
    Object held = field.reader().value(value.type());
    return held == null ? Value.NULL : new Value(Row.of(ValueText.of(held)), field, null);
  }

  /** The cells, with another value in one of them. */
  Row with(Row cells, int column, Value value) {
    RowWriter writer = new RowWriter();
    RowReader reader = cells.reader();
    reader.copyTo(writer, column);
    writer.fields(plan.values().get(column).plain() ? value.common() : Row.of(value.encode()));
    return writer.fields(reader.skip().rest()).build();
  }

  /**
   * Adds a holder's row to what other rows share, which is only the columns that are {@code known}.
   * Gives what they all share then, and adds to {@code differing} the columns in which they do not.
   */
  Row merge(Row shared, BitSet known, Row held, int holder, BitSet differing) {
    if (known.isEmpty() || shared.equals(held)) {
      return held;
    }
    if (!plan.feature().hasColumns()) {
      differing.set(0);
      return shared;
    }
    RowWriter merged = new RowWriter();
    RowReader others = shared.reader();
    RowReader own = held.reader();
    for (int column = 0; own.hasNext(); column++) {
      Row theirs = others.field();
      Row cell = own.field();
      if (known.get(column) && columnsOf(holder).get(column) && !cell.equals(theirs)) {
        differing.set(column);
      }
      merged.fields(known.get(column) ? theirs : cell);
    }
    return merged.build();
  }
}
