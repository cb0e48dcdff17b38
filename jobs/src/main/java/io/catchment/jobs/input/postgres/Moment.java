package io.catchment.jobs.input.postgres;

import io.catchment.schemas.pipeline.PostgresConnector;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One state of the database: a session that goes on seeing it, and which commits it includes. */
final class Moment implements AutoCloseable {
  private static final int FETCH_ROWS = 256;

  private final Session session;

  // The log has only the low 32 bits of a transaction's id, and they wrap around.
  private final int firstUnseen;
  private final Set<Integer> inProgress;

  Moment(PostgresConnector server) throws SQLException {
    session = Session.open(server);
    try {
      session.begin();
      firstUnseen =
          (int) Long.parseLong(session.text("SELECT pg_snapshot_xmax(pg_current_snapshot())"));
      inProgress =
          Set.copyOf(
              session.list(
                  "SELECT pg_snapshot_xip(pg_current_snapshot())", row -> (int) row.getLong(1)));
    } catch (SQLException e) {
      session.close();
      throw e;
    }
  }

  /** Answers also once it is closed. */
  boolean includes(int transaction) {
    return transaction - firstUnseen < 0 && !inProgress.contains(transaction);
  }

  /** A cursor over all rows. Closing it closes its statement. */
  ResultSet rows(Capture table) throws SQLException {
    Statement statement = session.jdbc().createStatement();
    statement.setFetchSize(FETCH_ROWS);
    statement.closeOnCompletion();
    ResultSet rows =
        statement.executeQuery(table.select(new Catalog(session).bounds(table.part())));
    checkNotRewritten(table);
    return rows;
  }

  Optional<@Nullable String[]> row(Capture table, List<String> place) throws SQLException {
    List<@Nullable String[]> found =
        session.list(table.lookup(), table::row, place.toArray(String[]::new));
    if (found.isEmpty()) {
      checkNotRewritten(table);
    }
    return found.stream().findFirst();
  }

  /** TRUNCATE and some forms of ALTER TABLE make a table look empty to every earlier state. */
  private void checkNotRewritten(Capture table) throws SQLException {
    if (session.holds(
        """
        SELECT count(*) = 0 FROM pg_class
        WHERE oid = ? AND relfilenode = pg_relation_filenode(oid)
        """,
        Long.toString(table.part().oid()))) {
      throw new SQLException("table " + table.relation() + " was rewritten while it was read");
    }
  }

  @Override
  public void close() throws SQLException {
    session.close();
  }
}
