package io.catchment.jobs.input.postgres;

import static java.util.stream.Collectors.toSet;

import io.catchment.schemas.pipeline.PostgresConnector;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads parts whole in one state of the database, and says which changes that state already holds.
 * Snapshot and log then meet exactly, as a bag needs, and a partition that comes with rows.
 */
final class Refill implements AutoCloseable {
  private static final int ROWS_AT_ONCE = 4096;

  private final Moment moment;
  private final Set<Part> parts;
  private final Queue<Capture> unread;
  private @Nullable ResultSet rows;

  private Refill(PostgresConnector server, List<Capture> captures) throws SQLException {
    moment = new Moment(server);
    parts = captures.stream().map(Capture::part).collect(toSet());
    unread = new ArrayDeque<>(captures);
  }

  /** Null if there is nothing to read. */
  static @Nullable Refill of(PostgresConnector server, Catalog catalog, List<Capture> captures)
      throws SQLException {
    for (Capture capture : captures) {
      if (capture.part().isPartition()) {
        // Its changes may have been passed over while it was unknown.
        catalog.awaitWriters(capture.part());
      }
    }
    return captures.isEmpty() ? null : new Refill(server, captures);
  }

  boolean isRead() {
    return unread.isEmpty();
  }

  void readSome(Consumer<Change> changes) throws SQLException {
    Capture table = unread.element();
    if (rows == null) {
      rows = moment.rows(table);
    }
    for (int i = 0; i < ROWS_AT_ONCE; i++) {
      if (!rows.next()) {
        rows.close();
        rows = null;
        unread.remove();
        if (isRead()) {
          moment.close(); // its locks would keep others waiting
        }
        return;
      }
      changes.accept(new Change(table, Change.Op.READ, null, table.row(rows)));
    }
  }

  boolean holds(Change change, int transaction) {
    return parts.contains(change.table().part()) && moment.includes(transaction);
  }

  @Override
  public void close() throws SQLException {
    moment.close();
  }
}
