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
  private final ValueLayout layout;
  private final RequiredSources required;
  private final @Nullable EntitySet all;
  private final RowWriter writer = new RowWriter();

  /** Keeps {@code all} equal to the entities that are stored. */
  Entities(FeaturePlan plan, Store store, RequiredSources required, @Nullable EntitySet all) {
    this.plan = plan;
    this.store = store;
    this.layout = new ValueLayout(plan);
    this.required = required;
    this.all = all;
  }

  /** Applies changes that keep an accord. Any others are left to {@code review}. */
  void change(Row entity, List<Change> changes, Consumer<EntityState> review) {
    Row stored = store.get(entity);
    Accord before = keepsAccords() ? Accord.decode(stored) : null;
    Accord after = before == null ? null : before.after(changes, plan.feature(), layout);
    if (after == null || after.isFaulted(plan.feature(), required)) {
      edit(entity, stored, review);
    } else if (!changes.isEmpty()) {
      save(entity, after);
      list(entity, stored);
    }
  }

  void edit(Row entity, Consumer<EntityState> edit) {
    edit(entity, store.get(entity), edit);
  }

  private void edit(Row entity, @Nullable Row stored, Consumer<EntityState> edit) {
    Accord before = Accord.decode(stored);
    PackedShelves shelves = new PackedShelves(store, entity, before == null ? stored : null);
    EntityState state = new EntityState(plan, layout, required, entity, shelves);
    if (before != null && !before.isEmpty()) {
      before.spreadOver(state);
    }
    edit.accept(state);
    Accord after = keepsAccords() && state.holdsOnlyRows() ? Accord.among(state) : null;
    if (after == null) {
      state.save();
    } else {
      save(entity, after);
    }
    list(entity, stored);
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

  private void list(Row entity, @Nullable Row before) {
    if (all == null || (before == null) == (store.get(entity) == null)) {
      return;
    }
    if (before == null) {
      all.add(entity);
    } else {
      all.remove(entity);
    }
  }
}
