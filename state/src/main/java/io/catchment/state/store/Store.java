package io.catchment.state.store;

import io.catchment.schemas.rows.Row;
import org.jspecify.annotations.Nullable;

/** One operator's keyed state. Each key has a value and any number of named maps. */
public interface Store {
  @Nullable Row get(Row key);

  void put(Row key, Row value);

  void remove(Row key);

  /** The map called {@code name} under {@code key}; empty until something is put there. */
  Shelf shelf(Row key, Row name);
}
