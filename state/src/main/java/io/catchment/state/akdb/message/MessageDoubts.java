package io.catchment.state.akdb.message;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.rows.Row;
import io.catchment.state.akdb.EntityState;
import io.catchment.state.akdb.HolderValues;
import io.catchment.state.akdb.Tuple;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Says which messages would rest on rows that may be wrong, and so must not be sent yet. */
public final class MessageDoubts {
  /** A supplier with more rows of one entity is doubted unread, which bounds a message's cost. */
  private static final int MOST_ROWS_READ = 100;

  private final Set<SupplierProblem> problems;

  public MessageDoubts(Set<SupplierProblem> problems) {
    this.problems = Set.copyOf(problems);
  }

  public boolean areAllAmong(MessageDoubts others) {
    return others.problems.containsAll(problems);
  }

  /**
   * Whether the entity's messages rest on a supplier that cannot be trusted for it. They rest on
   * the rows of the suppliers that decide, and on the silence of those that would overrule them. If
   * none has a value, they rest on the silence of all.
   */
  boolean concern(EntityState entity) {
    Feature feature = entity.feature();
    boolean byPriority = feature.onConflict() == Feature.OnConflict.PRIORITY;
    List<HolderValues> suppliers =
        entity.tuple(Tuple.WHOLE).holdings().subList(0, feature.supplierCount());
    boolean silenceCounts = byPriority || suppliers.stream().allMatch(s -> s.rowsWithValue() == 0);
    for (int holder = 0; holder < suppliers.size(); holder++) {
      HolderValues supplier = suppliers.get(holder);
      boolean silent = supplier.rowsWithValue() == 0;
      if (!entity.unreadable(holder).isEmpty()
          || hasProblem(holder, supplier, silent && silenceCounts)) {
        return true;
      }
      if (byPriority && !silent && entity.layout().hasAllColumns(holder)) {
        break;
      }
    }
    return false;
  }

  /** Whether one who would be told that it has no row has one that was rejected. */
  boolean mayHaveRow(EntityState entity, MessageIdentity identity) {
    if (identity.isRow()) {
      return false;
    }
    String source = identity.source();
    for (Map.Entry<Row, Row> row : entity.unreadable(identity.holder())) {
      if (source == null || source.equals(row.getKey().reader().text())) {
        return true;
      }
    }
    return false;
  }

  private boolean hasProblem(int holder, HolderValues supplier, boolean anywhere) {
    List<SupplierProblem> own = problems.stream().filter(p -> p.holder() == holder).toList();
    if (own.isEmpty() || anywhere || supplier.rows() > MOST_ROWS_READ) {
      return !own.isEmpty();
    }
    Predicate<Row> sound = address -> own.stream().noneMatch(problem -> problem.concerns(address));
    return !(supplier.visitAddresses(null, sound)
        && supplier.values().visitAll(value -> supplier.visitAddresses(value, sound)));
  }
}
