package io.catchment.state.akdb;

import io.catchment.schemas.pipeline.Feature.Required;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.state.batch.Change;
import io.catchment.state.store.PackedShelves;
import io.catchment.state.store.Store;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stores each entity under its name: as an {@link Accord} while it is one, or else on shelves.
 *
 * <p>While inputs load, most entities lack one holder's row for a time. So until then rows that
 * agree stay an accord even if one is lacking, and the entity is only listed as unreviewed.
 */
final class Entities {
  private final FeaturePlan plan;
  private final Store store;
  private final ValueLayout layout;
  private final Akdb.Indexes indexes;
  private final boolean listsAll;
  private final Consumer<EntityState> reviewAll;
  private final RowWriter writer = new RowWriter();
  private boolean loading = true;

  /** {@code reviewAll} finds the messages of an entity whose rows have not changed. */
  Entities(FeaturePlan plan, Store store, Akdb.Indexes indexes, Consumer<EntityState> reviewAll) {
    this.plan = plan;
    this.store = store;
    this.layout = new ValueLayout(plan);
    this.indexes = indexes;
    this.listsAll = plan.feature().holders().stream().anyMatch(h -> h.required() == Required.EACH);
    this.reviewAll = reviewAll;
  }

  /** Applies changes that keep an accord. Any others are left to {@code review}. */
  void change(Row entity, List<Change> changes, Consumer<EntityState> review) {
    Row stored = store.get(entity);
    Accord before = keepsAccords() ? Accord.decode(stored) : null;
    Accord after = before == null ? null : before.after(changes, plan.feature(), layout);
    if (before == null || after == null || (!loading && isFaulted(after))) {
      edit(entity, stored, review);
      return;
    }
    save(entity, after);
    list(entity, stored);
    if (loading && isFaulted(before) != isFaulted(after)) {
      indexes.unreviewed().set(entity, isFaulted(after));
    }
  }

  /** Reviews those that were put off, once. */
  void endLoading() {
    if (loading) {
      loading = false;
      indexes.unreviewed().forEach(entity -> edit(entity, state -> {}));
    }
  }

  /** For when more sources are required than were. */
  void reviewEach() {
    indexes
        .all()
        .forEach(
            entity -> {
              Row stored = store.get(entity);
              Accord accord = Accord.decode(stored);
              if (accord == null || isFaulted(accord)) {
                edit(entity, stored, accord == null ? reviewAll : state -> {});
              }
            });
  }

  void edit(Row entity, Consumer<EntityState> edit) {
    edit(entity, store.get(entity), edit);
  }

  private void edit(Row entity, @Nullable Row stored, Consumer<EntityState> edit) {
    Accord before = Accord.decode(stored);
    PackedShelves shelves = new PackedShelves(store, entity, before == null ? stored : null);
    EntityState state = new EntityState(plan, layout, indexes.required(), entity, shelves);
    if (before != null && !before.isEmpty()) {
      before.spreadOver(state);
      if (isFaulted(before)) {
        indexes.unreviewed().set(entity, false);
        reviewAll.accept(state);
      }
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

  private boolean isFaulted(Accord accord) {
    return accord.isFaulted(plan.feature(), indexes.required());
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
    if (listsAll && (before == null) != (store.get(entity) == null)) {
      indexes.all().set(entity, before == null);
    }
  }
}
