package io.catchment.schemas.pipeline;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.rows.Fields;
import io.catchment.schemas.rows.RowList;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A declared table. Names of columns are in their declared spelling.
 *
 * @param sourceColumn the column that names a row's source; null if its input does
 * @param fixedSource whether a row never moves to another source
 * @param padded the columns declared as CHAR(n), whose trailing spaces are not data
 * @param contents the rows of a static table; null for any other
 */
public record Table(
    String name,
    List<Column> columns,
    List<String> key,
    @Nullable String sourceColumn,
    boolean fixedSource,
    Set<String> padded,
    @Nullable Sql check,
    List<Lookup> lookups,
    @Nullable RowList contents,
    Place place)
    implements Serializable {

  /** How SQL reads the source of a table that has no source column. */
  public static final Column INPUT_SOURCE = new Column("_source", ColumnType.STRING);

  /** The row's input and physical table. Kept for coherence messages; SQL cannot read it. */
  public static final Column ORIGIN = new Column("_origin", ColumnType.STRING);

  public Table {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
    padded = Set.copyOf(padded);
    lookups = List.copyOf(lookups);
  }

  public boolean isStatic() {
    return contents != null;
  }

  /** Whether the table has no key, so that a row is known only by all its values. */
  public boolean isBag() {
    return key.isEmpty();
  }

  /** What a static table holds in one column, without NULLs. */
  public Stream<Object> values(Column column) {
    Fields fields = new Fields(columns.size());
    int position = columns.indexOf(column);
    return requireNonNull(contents).stream()
        .flatMap(row -> Stream.ofNullable(fields.of(row).at(position).value(column.type())));
  }

  public Column column(String declaredName) {
    return columns.stream().filter(c -> c.name().equals(declaredName)).findFirst().orElseThrow();
  }

  public List<Column> keyColumns() {
    return key.stream().map(this::column).toList();
  }

  public Column source() {
    return sourceColumn == null ? INPUT_SOURCE : column(sourceColumn);
  }

  /** The columns that SQL can name. */
  public List<Column> readable() {
    return isStatic()
        ? columns
        : Stream.concat(columns.stream(), Stream.of(source())).distinct().toList();
  }

  /**
   * Whether what identifies a row tells its source: its origin and key, or in a bag all of it.
   * Nothing else in an old row can be trusted.
   */
  public boolean keyTellsSource() {
    return sourceColumn == null || isBag() || key.contains(sourceColumn);
  }
}
