package io.catchment.state.store;

import io.catchment.schemas.rows.Row;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A state map that is a plain map. */
public record HeapStateMap(Map<Row, Row> entries) implements StateMap {
  @Override
  public @Nullable Row get(Row member) {
    return entries.get(member);
  }

  @Override
  public void put(Row member, Row value) {
    entries.put(member, value);
  }

  @Override
  public void remove(Row member) {
    entries.remove(member);
  }

  @Override
  public void clear() {
    entries.clear();
  }

  @Override
  public Iterator<Map.Entry<Row, Row>> iterator() {
    return entries.entrySet().iterator();
  }
}
