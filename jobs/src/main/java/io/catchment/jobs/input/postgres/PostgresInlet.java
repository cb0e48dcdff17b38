package io.catchment.jobs.input.postgres;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Inlet;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.PostgresConnector;
import io.catchment.schemas.plan.TablePlan;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.flink.api.connector.source.Source;

/** A PostgreSQL database as an input. */
public final class PostgresInlet implements Inlet {
  private static final int DUMP_FETCH_ROWS = 4096;

  private final Selection selection;

  /**
   * @param tables the tables that the input feeds
   */
  public PostgresInlet(Input input, PostgresConnector server, List<TablePlan> tables) {
    selection = new Selection(input, server, tables);
  }

  @Override
  public List<String> check(boolean resuming) {
    return new Preflight(selection).run(resuming);
  }

  @Override
  public Source<Arrival, ?, ?> source() {
    return new PostgresSource(selection);
  }

  /**
   * Writes the tables as they are at one moment, as a changelog. It only reads: no slot,
   * publication or right to replicate is involved.
   */
  public void dump(OutputStream changelog) throws IOException {
    try (Session session = new Preflight(selection).connect()) {
      session.begin();
      for (Capture table : selection.captures(new Catalog(session))) {
        try (Statement statement = session.jdbc().createStatement()) {
          statement.setFetchSize(DUMP_FETCH_ROWS);
          for (ResultSet rows = statement.executeQuery(table.select()); rows.next(); ) {
            changelog.write(
                new Change(table, Change.Op.READ, null, table.row(rows))
                    .json(Change.Stamp.snapshot(selection.server().database())));
            changelog.write('\n');
          }
        }
      }
    } catch (SQLException e) {
      throw selection.mistake("cannot read the tables: %s", e.getMessage());
    }
  }

  /** A database has one log, and it must follow the snapshot of every table. */
  @Override
  public boolean isParallel() {
    return false;
  }
}
