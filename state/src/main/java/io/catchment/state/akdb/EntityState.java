package io.catchment.state.akdb;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Feature.Required;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.state.store.PackedShelves;
import io.catchment.state.store.Shelf;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one entity, while it is read from its shelves and changed.
 *
 * <p>{@link Shelves#unreadable} counts, by address, a holder's rows that belong here as far as can
 * be told, and that were rejected.
 */
final class EntityState {
  private final FeaturePlan plan;
  private final ValueLayout layout;
  private final RequiredSources required;
  private final Row name;
  private final PackedShelves shelves;
  private final Acceptances accepted;
  private final Map<Integer, Tuple> tuples = new HashMap<>();
  private @Nullable SharedValues shared;

  EntityState(
      FeaturePlan plan,
      ValueLayout layout,
      RequiredSources required,
      Row name,
      PackedShelves shelves) {
    this.plan = plan;
    this.layout = layout;
    this.required = required;
    this.name = name;
    this.shelves = shelves;
    this.accepted = new Acceptances(shelves.shelf(Shelves.ACCEPTED));
  }

  FeaturePlan plan() {
    return plan;
  }

  Feature feature() {
    return plan.feature();
  }

  ValueLayout layout() {
    return layout;
  }

  Set<String> requiredSources(int holder) {
    return required.of(holder);
  }

  Row name() {
    return name;
  }

  Shelf shelf(Row shelfName) {
    return shelves.shelf(shelfName);
  }

  Acceptances accepted() {
    return accepted;
  }

  Shelf unreadable(int holder) {
    return shelf(Shelves.unreadable(holder));
  }

  Tuple tuple(int column) {
    return tuples.computeIfAbsent(column, unused -> new Tuple(plan, shelves, column));
  }

  /** Only for a feature with columns. */
  SharedValues columns() {
    if (shared == null) {
      shared = new SharedValues(this, layout, shelf(Shelves.SHARED));
    }
    return shared;
  }

  List<Tuple> splitTuples() {
    return feature().hasColumns()
        ? columns().splitColumns().mapToObj(this::tuple).toList()
        : List.of();
  }

  /** The message that holds for an identity with this value or none, be it accepted or not. */
  @Nullable Message fault(Identity identity, @Nullable Value value, Ruling ruling) {
    Tuple tuple = tuple(identity.column());
    if (value != null) {
      return ruling.toValue(value, tuple.comparison());
    }
    Holding holding = tuple.holding(identity.holder());
    String source = identity.source();
    boolean lacks;
    if (feature().holders().get(identity.holder()).required() != Required.EACH) {
      lacks = identity.isRow() || (source == null && holding.rows() == 0);
    } else {
      lacks =
          source != null
              && required.of(identity.holder()).contains(source)
              && !holding.hasRows(source, true)
              && (identity.isRow() || !holding.hasRows(source, false));
    }
    return lacks ? ruling.toBlank() : null;
  }

  /** Every message that holds has a letter, so such an entity has none. */
  boolean holdsOnlyRows() {
    return !shelves.isSpilled()
        && shelf(Shelves.LETTERS).isEmpty()
        && shelf(Shelves.ACCEPTED).isEmpty()
        && IntStream.range(0, plan.holders().size()).allMatch(h -> unreadable(h).isEmpty());
  }

  /** It must not be used afterwards. */
  void save() {
    tuples.values().forEach(Tuple::save);
    if (feature().hasColumns()
        && tuple(Tuple.WHOLE).rows() == 0
        && shelf(Shelves.LETTERS).isEmpty()) {
      columns().clear();
    }
    shelves.save();
  }
}
