package io.catchment.state.akdb;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.store.StateMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The columns of one entity. A column in which all rows have had the same cell is kept once, here,
 * and costs nothing more. One in which they come to differ is <i>split</i>: it gets a {@link
 * Tuple}.
 *
 * <p>{@link EntityMapNames#SHARED} has one entry: the cells, and the set of split columns.
 */
public final class SharedValues {
  private final EntityState entity;
  private final ValueLayout layout;
  private final StateMap stateMap;
  private final BitSet split;
  private Row cells;

  SharedValues(EntityState entity, ValueLayout layout, StateMap stateMap) {
    this.entity = entity;
    this.layout = layout;
    this.stateMap = stateMap;
    Row stored = stateMap.get(Row.EMPTY);
    RowReader reader = stored == null ? null : stored.reader();
    this.cells = reader == null ? Row.EMPTY : reader.row();
    this.split = reader == null ? new BitSet() : BitSet.valueOf(reader.bytes());
  }

  /** What stands in a split column, or in one that no row has, means nothing. */
  Row cells() {
    return cells;
  }

  IntStream splitColumns() {
    return split.stream();
  }

  boolean isSplit(int column) {
    return split.get(column);
  }

  /** For an entity whose rows all have these. */
  void start(Row shared) {
    cells = shared;
    save();
  }

  /** Splits the columns in which rows that are about to join differ. */
  void makeRoomFor(List<RowChange> rows) {
    BitSet known = new BitSet();
    List<HolderValues> holdings = entity.tuple(Tuple.WHOLE).holdings();
    for (int holder = 0; holder < holdings.size(); holder++) {
      if (holdings.get(holder).rows() > 0) {
        known.or(layout.columnsOf(holder));
      }
    }
    BitSet differing = new BitSet();
    for (RowChange row : rows) {
      if (row.sign() > 0) {
        cells = layout.merge(cells, known, requireNonNull(row.held()), row.holder(), differing);
        known.or(layout.columnsOf(row.holder()));
      }
    }
    differing.stream().forEach(this::split);
    save();
  }

  /** Costs the entity's rows, once. */
  public void split(int column) {
    if (split.get(column)) {
      return;
    }
    split.set(column);
    List<HolderValues> holdings = entity.tuple(Tuple.WHOLE).holdings();
    for (int holder = 0; holder < holdings.size(); holder++) {
      HolderValues rows = holdings.get(holder);
      if (rows.rows() > 0 && layout.columnsOf(holder).get(column)) {
        HolderValues target = entity.tuple(column).holding(holder);
        Value value = layout.value(cells, column);
        List<Row> addresses = new ArrayList<>();
        rows.visitAddresses(Value.NULL, addresses::add);
        for (Row address : addresses) {
          target.change(value, address, requireNonNull(rows.knownAs(Value.NULL, address)), 1);
        }
      }
    }
    save();
  }

  /** For an entity that has neither rows nor messages. */
  void clear() {
    stateMap.remove(Row.EMPTY);
  }

  private void save() {
    stateMap.put(Row.EMPTY, Row.of(cells, split.toByteArray()));
  }
}
