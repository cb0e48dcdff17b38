package io.catchment.state.mirror;

import io.catchment.schemas.rows.Fields;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import java.util.BitSet;
import java.util.List;

/**
 * Maps the columns in use to the columns with which the mirror was first stored. They differ once a
 * view or feature has been removed; the columns that only it used are then stored as NULL.
 */
public final class MirrorLayout {
  private final List<String> stored;
  private final List<String> used;
  private final boolean same;

  public MirrorLayout(List<String> stored, List<String> used) {
    if (!stored.containsAll(used)) {
      throw new IllegalArgumentException("the mirror holds " + stored + ", not all of " + used);
    }
    this.stored = stored;
    this.used = used;
    this.same = stored.equals(used);
  }

  Row toStored(Row row) {
    return same ? row : rearrange(row, used, stored);
  }

  BitSet toStored(BitSet positions) {
    BitSet moved = new BitSet();
    positions.stream().forEach(position -> moved.set(stored.indexOf(used.get(position))));
    return moved;
  }

  Row toUsed(Row row) {
    return same ? row : rearrange(row, stored, used);
  }

  private static Row rearrange(Row row, List<String> from, List<String> to) {
    Fields fields = new Fields(from.size()).of(row);
    RowWriter writer = new RowWriter();
    for (String column : to) {
      int position = from.indexOf(column);
      if (position < 0) {
        writer.nothing();
      } else {
        fields.at(position).copyTo(writer);
      }
    }
    return writer.build();
  }
}
