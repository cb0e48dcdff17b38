package io.catchment.schemas.rows;

import java.io.Serializable;
import java.util.Collection;
import java.util.Iterator;
import java.util.stream.Stream;

/** Rows that travel with a plan, packed into one array. */
public record RowList(Row packed, int size) implements Iterable<Row>, Serializable {
  public static RowList of(Collection<Row> rows) {
    RowWriter writer = new RowWriter();
    rows.forEach(writer::value);
    return new RowList(writer.build(), rows.size());
  }

  @Override
  public Iterator<Row> iterator() {
    return stream().iterator();
  }

  public Stream<Row> stream() {
    return Stream.generate(packed.reader()::row).limit(size);
  }

  @Override
  public String toString() {
    return size + " rows";
  }
}
