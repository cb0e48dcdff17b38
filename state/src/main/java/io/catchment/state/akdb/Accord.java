package io.catchment.state.akdb;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.state.batch.Change;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entity of a few rows that all hold the very same value, with no link and nothing to tell
 * anyone. Most are like that, and need neither {@link Shelves} nor a {@link Review}.
 *
 * <p>Stored as 0, with which no packed shelves start, then the {@link Value}, and then each row's
 * holder and address.
 */
final class Accord {
  /** A change looks through all rows. */
  static final int MOST_ROWS = 32;

  static final Accord OF_NO_ROWS = new Accord(Row.EMPTY, List.of());

  private static final int TAG = 0;

  private final Row value;
  private final List<Identity> rows;

  private Accord(Row value, List<Identity> rows) {
    this.value = value;
    this.rows = rows;
  }

  /** Null if the entity is stored on shelves. */
  static @Nullable Accord decode(@Nullable Row stored) {
    if (stored == null) {
      return OF_NO_ROWS;
    }
    RowReader reader = stored.reader();
    if (reader.nextIsNull() || reader.integer() != TAG) {
      return null;
    }
    Row value = reader.row();
    List<Identity> rows = new ArrayList<>();
    while (reader.hasNext()) {
      rows.add(new Identity(reader.smallInteger(), reader.row()));
    }
    return new Accord(value, rows);
  }

  /** Null unless the tuple's rows are few and hold one value. Its messages are not looked at. */
  static @Nullable Accord among(Tuple tuple) {
    Value shared = null;
    List<Identity> rows = new ArrayList<>();
    for (int i = 0; i < tuple.holdings().size(); i++) {
      int holder = i;
      Holding holding = tuple.holding(holder);
      long expected = rows.size() + holding.rows();
      if (expected > MOST_ROWS) {
        return null;
      }
      Value least = holding.values().least();
      shared = shared == null ? least : shared;
      if (least != null && least.equals(shared)) {
        holding.visitAddresses(
            least,
            address ->
                holding.knownAs(least, address) == null && rows.add(new Identity(holder, address)));
      }
      if (rows.size() != expected) {
        return null;
      }
    }
    return shared == null ? OF_NO_ROWS : new Accord(shared.encode(), rows);
  }

  /** Null if the changes, which are as for {@link Review}, leave no accord. */
  @Nullable Accord after(List<Change> changes, Feature feature) {
    List<Identity> kept = new ArrayList<>(rows);
    for (Change change : changes) {
      if (change.side() >= DecisionRows.side(feature) || Math.abs(change.weight()) != 1) {
        return null;
      }
      if (change.weight() < 0) {
        RowReader reader = change.row().reader();
        int at =
            value.equals(reader.rowOrNull()) ? indexOf(kept, change.side(), reader.rest()) : -1;
        if (at < 0) {
          return null;
        }
        kept.remove(at);
      }
    }
    Row shared = value;
    for (Change change : changes) {
      if (change.weight() > 0) {
        RowReader reader = change.row().reader();
        Row held = reader.rowOrNull();
        Row address = reader.rest();
        if (held == null || !(kept.isEmpty() || held.equals(shared))) {
          return null;
        }
        if (kept.size() == MOST_ROWS || indexOf(kept, change.side(), address) >= 0) {
          return null;
        }
        shared = held;
        kept.add(new Identity(change.side(), address));
      }
    }
    Accord accord = new Accord(shared, kept);
    return accord.isEmpty() || !Verdict.faultsUnanimous(feature, accord::has) ? accord : null;
  }

  /** Writes its rows into an empty tuple. */
  void spreadOver(Tuple tuple) {
    for (Identity row : rows) {
      tuple.holding(row.holder()).change(Value.decode(value), row.address(), Row.EMPTY, 1);
    }
    tuple.save();
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  Row encode(RowWriter writer) {
    writer.integer(TAG).value(value);
    for (Identity row : rows) {
      writer.integer(row.holder()).value(row.address());
    }
    return writer.build();
  }

  private static int indexOf(List<Identity> rows, int holder, Row address) {
    for (int at = 0; at < rows.size(); at++) {
      if (rows.get(at).holder() == holder && rows.get(at).address().equals(address)) {
        return at;
      }
    }
    return -1;
  }

  private boolean has(int holder) {
    for (Identity row : rows) {
      if (row.holder() == holder) {
        return true;
      }
    }
    return false;
  }
}
