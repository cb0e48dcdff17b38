package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import java.util.function.Consumer;

/** A stored set of entities' names. Keyed state cannot be listed, and this can. */
public interface EntitySet {
  void set(Row entity, boolean isMember);

  void forEach(Consumer<Row> action);
}
