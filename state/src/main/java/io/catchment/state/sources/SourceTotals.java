package io.catchment.state.sources;

import static java.util.Objects.requireNonNullElse;

import io.catchment.avro.SourcesRecord;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.state.batch.Change;
import io.catchment.state.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Adds up what each source has sent for each table. Holds one value for each such pair: the time of
 * the last change, and then each total by name.
 */
public final class SourceTotals {
  public static final String CHANGES = "changes";
  public static final String DROPPED = "dropped";
  public static final String STALE = "stale";

  private static final int COUNT = 0;
  private static final int LAST_CHANGE = 1;

  private final Store store;
  private final List<String> views;

  /** Rows that waited for a view that is not among these are gone with it. */
  public SourceTotals(Store store, List<String> views) {
    this.store = store;
    this.views = views;
  }

  /** The name of the total of rows that wait outside one view. */
  public static String deferred(String view) {
    return "deferred by " + view;
  }

  public static Delta count(@Nullable String source, String table, String total, long more) {
    return new Delta(COUNT, Row.of(source, table), Row.of(total), more);
  }

  public static Delta changedAt(@Nullable String source, String table, long epochMillis) {
    return new Delta(LAST_CHANGE, Row.of(source, table), Row.of(epochMillis), 1);
  }

  /** What an epoch's changes add to one total. */
  public static long sum(List<Change> changes, String total) {
    Row name = Row.of(total);
    return changes.stream()
        .filter(c -> c.side() == COUNT && c.row().equals(name))
        .mapToLong(Change::weight)
        .sum();
  }

  /** Applies an epoch's deltas to one key, and gives the totals. */
  public SourcesRecord apply(Row key, List<Change> changes, long epoch) {
    RowReader stored = requireNonNullElse(store.get(key), Row.of(0)).reader();
    long lastChange = stored.integer();
    Map<String, Long> totals = new TreeMap<>();
    while (stored.hasNext()) {
      totals.put(stored.text(), stored.integer());
    }
    for (Change change : changes) {
      if (change.side() == LAST_CHANGE) {
        lastChange = Math.max(lastChange, change.row().reader().integer());
      } else {
        totals.merge(change.row().reader().text(), change.weight(), Long::sum);
      }
    }
    RowWriter writer = new RowWriter().integer(lastChange);
    totals.forEach((name, total) -> writer.value(name).integer(total));
    store.put(key, writer.build());

    RowReader identity = key.reader();
    SourcesRecord record = new SourcesRecord();
    record.setEpoch(epoch);
    record.setSource(identity.textOrNull());
    record.setTable(identity.text());
    record.setChanges(totals.getOrDefault(CHANGES, 0L));
    record.setDropped(totals.getOrDefault(DROPPED, 0L));
    record.setStale(totals.getOrDefault(STALE, 0L));
    record.setDeferred(
        views.stream().mapToLong(view -> totals.getOrDefault(deferred(view), 0L)).sum());
    record.setLastChange(lastChange == 0 ? null : Instant.ofEpochMilli(lastChange));
    return record;
  }
}
