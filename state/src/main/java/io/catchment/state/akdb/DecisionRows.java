package io.catchment.state.akdb;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of {@code links} or {@code accepted} into deltas. Both are texts: a holder's name,
 * an entity's name, and what has been decided about the two. A delta has the entity's name as its
 * key, and the holder's position and the decision as its row.
 */
public final class DecisionRows {
  private final List<String> holders;
  private final int side;

  public DecisionRows(Feature feature) {
    this.holders = feature.holders().stream().map(Feature.Holder::name).toList();
    this.side = side(feature);
  }

  /** The side after those of the holders. */
  static int side(Feature feature) {
    return feature.holders().size();
  }

  /** Null if the row has a NULL, or is for a holder of some other feature that shares the table. */
  public @Nullable Delta delta(Row row, long weight) {
    for (RowReader fields = row.reader(); fields.hasNext(); fields.skip()) {
      if (fields.nextIsNull()) {
        return null;
      }
    }
    RowReader reader = row.reader();
    int holder = holders.indexOf(reader.text());
    if (holder < 0) {
      return null;
    }
    Row entity = Row.of(reader.text());
    return new Delta(
        side, entity, new RowWriter().integer(holder).fields(reader.rest()).build(), weight);
  }
}
