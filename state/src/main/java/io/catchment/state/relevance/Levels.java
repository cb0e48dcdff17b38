package io.catchment.state.relevance;

import io.catchment.avro.RelevanceRecord;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.state.batch.Change;
import io.catchment.state.store.PackedShelves;
import io.catchment.state.store.Shelf;
import io.catchment.state.store.Store;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Reports each known source's level via each mention: 0 while it has derivations, else the bound 1,
 * and nothing if it has no level. Holds, by source, the derivations last reported for each mention.
 */
public final class Levels {
  /** The scope of the sources that are known via every table with a source column. */
  public static final String ANY_SOURCE_COLUMN = "";

  private static final int KNOWN = -1;

  /**
   * A mention of a view.
   *
   * @param scope where a source must be known to be reported: a table, or {@link
   *     #ANY_SOURCE_COLUMN}
   * @param oneIsExact whether a level above 0 can only be 1
   */
  public record Via(
      String view, String alias, String scope, Predicate<String> hasLevel, boolean oneIsExact) {}

  private final Store store;
  private final List<Via> vias;

  public Levels(Store store, List<Via> vias) {
    this.store = store;
    this.vias = vias;
  }

  /** Where the sources of a table are known. */
  public static String scopeOf(Table table) {
    return table.sourceColumn() == null ? table.name() : ANY_SOURCE_COLUMN;
  }

  public static Delta known(String source, String scope) {
    return new Delta(KNOWN, Row.of(source), Row.of(scope), 1);
  }

  /** A change in the derivations of a source via the mention at this index in the list of all. */
  public static Delta derivations(String source, int via, long more) {
    return new Delta(via, Row.of(source), Row.EMPTY, more);
  }

  /** Applies an epoch's deltas to one source, and gives the records that change. */
  public List<RelevanceRecord> apply(Row key, List<Change> changes, long epoch) {
    String source = key.reader().text();
    Set<String> scopes = new HashSet<>();
    long[] more = new long[vias.size()];
    for (Change change : changes) {
      if (change.side() == KNOWN) {
        scopes.add(change.row().reader().text());
      } else {
        more[change.side()] += change.weight();
      }
    }
    PackedShelves shelves = new PackedShelves(store, key);
    Shelf reported = shelves.shelf(Row.EMPTY);
    List<RelevanceRecord> records = new ArrayList<>();
    for (int i = 0; i < more.length; i++) {
      Via via = vias.get(i);
      Row name = Row.of(via.view(), via.alias());
      Row before = reported.get(name);
      if (more[i] == 0
          && !(before == null && scopes.contains(via.scope()) && via.hasLevel().test(source))) {
        continue;
      }
      long derivations = Math.addExact(before == null ? 0 : before.reader().integer(), more[i]);
      if (derivations < 0) {
        throw new IllegalStateException(derivations + " derivations of " + source + " via " + via);
      }
      reported.put(name, Row.of(derivations));
      boolean feeds = derivations > 0;
      records.add(
          new RelevanceRecord(
              epoch,
              via.view(),
              via.alias(),
              source,
              feeds ? 0 : 1,
              feeds || via.oneIsExact(),
              derivations));
    }
    if (!records.isEmpty()) {
      shelves.save();
    }
    return records;
  }
}
