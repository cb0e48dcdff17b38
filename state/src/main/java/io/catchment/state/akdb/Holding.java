package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.store.PackedShelves;
import io.catchment.state.store.Shelf;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One holder's rows of one entity, grouped by value. A row is known by its address: its source,
 * origin and key.
 *
 * <p>Stored on the entity's shelves. {@link Shelves#HOLDINGS} maps the holder to its number of rows
 * with a value, its number without, and the root of its {@link ValueTree}. Each value, and NULL,
 * has a shelf that maps addresses to {@link RowChange#knownAs}.
 */
final class Holding {
  private final PackedShelves shelves;
  private final int holder;
  private final Row name;
  private final ValueTree values;
  private long rowsWithValue;
  private long rowsWithout;
  private boolean changed;

  Holding(PackedShelves shelves, int holder, Comparison comparison) {
    this.shelves = shelves;
    this.holder = holder;
    this.name = Row.of(holder);
    String root = null;
    Row stored = shelves.shelf(Shelves.HOLDINGS).get(name);
    if (stored != null) {
      RowReader reader = stored.reader();
      rowsWithValue = reader.integer();
      rowsWithout = reader.integer();
      root = reader.textOrNull();
    }
    values = new ValueTree(shelves.shelf(Shelves.values(holder)), comparison, root);
  }

  /** Adds the row if {@code sign} is 1, and takes it out if it is -1. */
  void change(@Nullable Value value, Row address, Row knownAs, long sign) {
    Shelf group = group(value);
    if (Math.abs(sign) != 1 || (group.get(address) == null) != (sign > 0)) {
      throw new IllegalStateException("holder " + holder + " got " + sign + " of row " + address);
    }
    if (sign > 0) {
      group.put(address, knownAs);
    } else {
      group.remove(address);
    }
    if (value == null) {
      rowsWithout += sign;
    } else {
      rowsWithValue += sign;
      values.count(value, sign);
    }
    changed = true;
  }

  /** Null unless a link has put the row, which holds the value, in the entity. */
  @Nullable String knownAs(@Nullable Value value, Row address) {
    Row name = group(value).get(address);
    return name == null || name.size() == 0 ? null : name.reader().text();
  }

  long rows() {
    return rowsWithValue + rowsWithout;
  }

  long rowsWithValue() {
    return rowsWithValue;
  }

  ValueTree values() {
    return values;
  }

  /** Whether it has a value that does not count as the reference. */
  boolean disputes(Value reference) {
    return !values.visitOthers(reference, other -> false);
  }

  /** Visits the rows that hold the value while the visitor says true, and says if it always did. */
  boolean visitAddresses(@Nullable Value value, Predicate<Row> visitor) {
    for (Map.Entry<Row, Row> entry : group(value)) {
      if (!visitor.test(entry.getKey())) {
        return false;
      }
    }
    return true;
  }

  void save() {
    if (!changed) {
      return;
    }
    values.save();
    Shelf holdings = shelves.shelf(Shelves.HOLDINGS);
    if (rows() == 0) {
      holdings.remove(name);
    } else {
      holdings.put(name, Row.of(rowsWithValue, rowsWithout, values.root()));
    }
  }

  private Shelf group(@Nullable Value value) {
    return shelves.shelf(Shelves.addresses(holder, value));
  }
}
