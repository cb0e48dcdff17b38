package io.catchment.jobs.input.postgres;

import io.catchment.schemas.pipeline.PostgresConnector;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Completes the updates that were made while the snapshot was taken.
 *
 * <p>The log starts before the snapshot, so its first updates meet rows that are newer than they
 * are, or none: a row whose key changed can slip between two chunks. An unchanged large value
 * cannot be taken from such a row. The row is looked up instead, in one state of the database that
 * is later than every chunk. The last update that this state has seen of each row thus leaves the
 * row true, and the updates that it has not seen can rely on that.
 */
final class Overlap implements AutoCloseable {
  private final Session session;

  // The log has only the low 32 bits of a transaction's id, and they wrap around.
  private final int firstUnseen;
  private final Set<Integer> inProgress;

  Overlap(PostgresConnector server) throws SQLException {
    session = Session.open(server);
    session.begin();
    firstUnseen =
        (int) Long.parseLong(session.text("SELECT pg_snapshot_xmax(pg_current_snapshot())"));
    inProgress =
        Set.copyOf(
            session.list(
                "SELECT pg_snapshot_xip(pg_current_snapshot())", row -> (int) row.getLong(1)));
  }

  /** A row that the later state lacks is deleted early: the log is about to delete or move it. */
  Change complete(Change change, int transaction) throws SQLException {
    @Nullable String[] after = change.after();
    boolean seen = transaction - firstUnseen < 0 && !inProgress.contains(transaction);
    if (!seen || after == null || !Arrays.asList(after).contains(Capture.UNCHANGED)) {
      return change;
    }
    Capture table = change.table();
    List<@Nullable String[]> found =
        session.list(table.lookup(), table::row, table.placeOf(after).toArray(String[]::new));
    return found.isEmpty()
        ? change.asDelete()
        : new Change(table, change.op(), change.before(), found.get(0));
  }

  @Override
  public void close() throws SQLException {
    session.close();
  }
}
