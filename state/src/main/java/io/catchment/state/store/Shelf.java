package io.catchment.state.store;

import io.catchment.schemas.rows.Row;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stored map that may be larger than the heap. It must not change while it is iterated. */
public interface Shelf extends Iterable<Map.Entry<Row, Row>> {
  @Nullable Row get(Row member);

  void put(Row member, Row value);

  void remove(Row member);

  void clear();

  default boolean isEmpty() {
    return !iterator().hasNext();
  }
}
