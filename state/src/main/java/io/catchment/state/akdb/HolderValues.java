package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.store.StateMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One holder's rows of one entity, grouped by value. A row is known by its address: its source,
 * origin and key.
 *
 * <p>Stored on the entity's state maps. {@link EntityMapNames#HOLDINGS} maps the holder to its
 * number of rows with a value, its number without, and the root of its {@link ValueTree}. Each
 * value, and NULL, has a state map that maps addresses to {@link RowChange#knownAs}. Under {@code
 * required: each}, {@link EntityMapNames#sources} counts the rows by source and by whether they
 * have a value.
 */
public final class HolderValues {
  private final Function<Row, StateMap> stateMaps;
  private final boolean bySource;
  private final int holder;
  private final Row name;
  private final ValueTree values;
  private long rowsWithValue;
  private long rowsWithout;
  private boolean changed;

  HolderValues(
      Function<Row, StateMap> stateMaps, int holder, boolean bySource, ValueComparison comparison) {
    this.bySource = bySource;
    this.stateMaps = stateMaps;
    this.holder = holder;
    this.name = Row.of(holder);
    Row root = null;
    Row stored = stateMaps.apply(EntityMapNames.HOLDINGS).get(name);
    if (stored != null) {
      RowReader reader = stored.reader();
      rowsWithValue = reader.integer();
      rowsWithout = reader.integer();
      root = ValueTree.readName(reader);
    }
    values = new ValueTree(stateMaps.apply(EntityMapNames.values(holder)), comparison, root);
  }

  /** Adds the row if {@code sign} is 1, and takes it out if it is -1. */
  void change(@Nullable Value value, Row address, Row knownAs, long sign) {
    StateMap group = group(value);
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
    if (bySource) {
      sources().count(Row.of(address.reader().text(), value != null), sign);
    }
    changed = true;
  }

  /** The {@link RowChange#knownAs} of a row that holds the value; null if there is no such row. */
  public @Nullable Row knownAs(@Nullable Value value, Row address) {
    return group(value).get(address);
  }

  /** If its rows are counted by source: whether one has any with a value, or any without. */
  boolean hasRows(String source, boolean withValue) {
    return sources().get(Row.of(source, withValue)) != null;
  }

  public long rows() {
    return rowsWithValue + rowsWithout;
  }

  public long rowsWithValue() {
    return rowsWithValue;
  }

  public ValueTree values() {
    return values;
  }

  /** Whether it has a value that does not count as the reference. */
  boolean disputes(Value reference) {
    return !values.visitOthers(reference, other -> false);
  }

  /** Visits the rows that hold the value while the visitor says true, and says if it always did. */
  public boolean visitAddresses(@Nullable Value value, Predicate<Row> visitor) {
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
    StateMap holdings = stateMaps.apply(EntityMapNames.HOLDINGS);
    if (rows() == 0) {
      holdings.remove(name);
    } else {
      holdings.put(
          name, Row.of(rowsWithValue, rowsWithout).concat(ValueTree.asField(values.root())));
    }
  }

  private StateMap sources() {
    return stateMaps.apply(EntityMapNames.sources(holder));
  }

  private StateMap group(@Nullable Value value) {
    return stateMaps.apply(EntityMapNames.addresses(holder, value));
  }
}
