package io.catchment.jobs.input.mysql;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Bundle;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * What one transaction of the log comes to.
 *
 * @param touched the wanted tables whose rows it changes
 * @param gaps the tables that must be read from the database after it, each with the reason
 */
record Transaction(Bundle events, Set<TableName> touched, Map<TableName, String> gaps)
    implements AutoCloseable {

  Transaction(Selection selection) {
    this(selection.bundle(), new HashSet<>(), new LinkedHashMap<>());
  }

  /** Takes over all that the other has, and closes it. */
  void append(Transaction later) throws IOException {
    try (later) {
      later.events.emitTo(
          arrival -> {
            if (arrival instanceof Arrival.Event event && event.value() != null) {
              events.add(event.offset(), event.value());
            } else {
              events.remark(arrival);
            }
          });
      gaps.putAll(later.gaps);
    }
  }

  @Override
  public void close() throws IOException {
    events.close();
  }
}
