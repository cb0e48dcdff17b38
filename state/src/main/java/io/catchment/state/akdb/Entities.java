package io.catchment.state.akdb;

import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.state.batch.Change;
import io.catchment.state.store.PackedShelves;
import io.catchment.state.store.Store;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stores each entity under its name: as an {@link Accord} while it is one, or else on shelves. */
final class Entities {
  private final FeaturePlan plan;
  private final Store store;
  private final RowWriter writer = new RowWriter();

  Entities(FeaturePlan plan, Store store) {
    this.plan = plan;
    this.store = store;
  }

  /** Applies changes that keep an accord. Any others are left to {@code review}. */
  void change(Row entity, List<Change> changes, Consumer<PackedShelves> review) {
    Row stored = store.get(entity);
    Accord before = keepsAccords() ? Accord.decode(stored) : null;
    Accord after = before == null ? null : before.after(changes, plan.feature());
    if (after == null) {
      edit(entity, stored, review);
    } else {
      save(entity, after);
    }
  }

  void edit(Row entity, Consumer<PackedShelves> edit) {
    edit(entity, store.get(entity), edit);
  }

  private void edit(Row entity, @Nullable Row stored, Consumer<PackedShelves> edit) {
    Accord before = Accord.decode(stored);
    PackedShelves shelves = new PackedShelves(store, entity, before == null ? stored : null);
    if (before != null && !before.isEmpty()) {
      before.spreadOver(new Tuple(plan, shelves));
    }
    edit.accept(shelves);
    Accord after = holdsOnlyRows(shelves) ? Accord.among(new Tuple(plan, shelves)) : null;
    if (after == null) {
      shelves.save();
    } else {
      save(entity, after);
    }
  }

  /** Every message that holds has a letter, so such an entity has none. */
  private boolean holdsOnlyRows(PackedShelves shelves) {
    return keepsAccords()
        && !shelves.isSpilled()
        && !shelves.shelf(Shelves.LETTERS).iterator().hasNext()
        && !shelves.shelf(Shelves.ACCEPTED).iterator().hasNext();
  }

  /** An {@link EntityReport} needs the shelves after each change. */
  private boolean keepsAccords() {
    return !plan.feature().publishEntities();
  }

  private void save(Row entity, Accord accord) {
    if (accord.isEmpty()) {
      store.remove(entity);
    } else {
      store.put(entity, accord.encode(writer));
    }
  }
}
