package io.catchment.jobs.flow;

import io.catchment.schemas.rows.Row;
import io.catchment.state.akdb.EntitySet;
import io.catchment.state.store.Shelf;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** An {@link EntitySet} on the {@link GroupShelves} called {@code name}. */
record StoredEntitySet(GroupShelves shelves, Row name) implements EntitySet {
  @Override
  public void set(Row entity, boolean isMember) {
    if (isMember) {
      shelves.of(entity, name).put(entity, Row.NULL);
    } else {
      shelves.of(entity, name).remove(entity);
    }
  }

  @Override
  public void forEach(Consumer<Row> action) {
    for (Shelf group : shelves.all(name).values()) {
      // The action may write to the group's other shelves, which can move them all.
      List<Row> entities = new ArrayList<>();
      group.forEach(entry -> entities.add(entry.getKey()));
      entities.forEach(action);
    }
  }
}
