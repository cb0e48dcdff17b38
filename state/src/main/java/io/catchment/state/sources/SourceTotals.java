package io.catchment.state.sources;

import io.catchment.avro.SourcesRecord;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.state.batch.Change;
import io.catchment.state.store.Store;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds up what each source has sent for each table. Holds one value for each such pair. */
public final class SourceTotals {
  /** A running total. The order is that of the stored fields, so add only at the end. */
  public enum Counter {
    CHANGES,
    DROPPED;

    /** What an epoch's changes add to this total. */
    public long sum(List<Change> changes) {
      return changes.stream()
          .filter(change -> change.side() == side())
          .mapToLong(Change::weight)
          .sum();
    }

    @SuppressWarnings("EnumOrdinal") // the order is the format
    private int side() {
      return ordinal();
    }
  }

  private static final int LAST_CHANGE = -1;

  private final Store store;

  public SourceTotals(Store store) {
    this.store = store;
  }

  public static Delta count(@Nullable String source, String table, Counter counter, long more) {
    return new Delta(counter.side(), Row.of(source, table), Row.EMPTY, more);
  }

  public static Delta changedAt(@Nullable String source, String table, long epochMillis) {
    return new Delta(LAST_CHANGE, Row.of(source, table), Row.of(epochMillis), 1);
  }

  /** Applies an epoch's deltas to one key, and gives the totals. */
  public SourcesRecord apply(Row key, List<Change> changes, long epoch) {
    long lastChange = Long.MIN_VALUE;
    long[] totals = new long[Counter.values().length];
    Row stored = store.get(key);
    if (stored != null) {
      RowReader reader = stored.reader();
      lastChange = reader.integer();
      for (int i = 0; reader.hasNext(); i++) {
        totals[i] = reader.integer();
      }
    }
    for (Change change : changes) {
      if (change.side() == LAST_CHANGE) {
        lastChange = Math.max(lastChange, change.row().reader().integer());
      } else {
        totals[change.side()] += change.weight();
      }
    }
    RowWriter writer = new RowWriter().integer(lastChange);
    Arrays.stream(totals).forEach(writer::integer);
    store.put(key, writer.build());

    RowReader identity = key.reader();
    SourcesRecord record = new SourcesRecord();
    record.setEpoch(epoch);
    record.setSource(identity.textOrNull());
    record.setTable(identity.text());
    record.setChanges(totals[Counter.CHANGES.side()]);
    record.setDropped(totals[Counter.DROPPED.side()]);
    record.setLastChange(lastChange == Long.MIN_VALUE ? null : Instant.ofEpochMilli(lastChange));
    return record;
  }
}
