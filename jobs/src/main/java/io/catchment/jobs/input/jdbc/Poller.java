package io.catchment.jobs.input.jdbc;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Channel;
import io.catchment.jobs.input.monitor.Findings;
import io.catchment.jobs.input.monitor.Ledger;
import io.catchment.jobs.input.monitor.Shape;
import io.catchment.jobs.input.monitor.Watcher;
import io.catchment.schemas.rows.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Reads all of an input's tables in one transaction, again and again. */
final class Poller implements Watcher {
  /** Stands in the ledger for the database as a whole. */
  private static final Row DATABASE = Row.of("");

  private final Selection selection;
  private final Ledger ledger;

  Poller(Selection selection, Ledger ledger) {
    this.selection = selection;
    this.ledger = ledger;
  }

  @Override
  public boolean look(Findings findings) throws InterruptedException, SQLException {
    List<Findings.Draft> drafts = new ArrayList<>();
    List<Scan> scans;
    try (Database database = Database.open(selection.server())) {
      scans = selection.begin(database);
      for (Scan scan : scans) {
        Findings.Draft draft =
            findings.draft(scan.shape(), Scan.channel(scan.relation().physical()));
        scan.readAll(database, draft::add);
        drafts.add(draft);
      }
      database.end();
    } catch (SQLException e) {
      fail(selection.describe(e), findings);
      return true;
    }
    ledger.forget(DATABASE);
    drafts.forEach(draft -> ledger.offer(draft, findings));
    for (Shape gone : selection.vanished(ledger.origins(), scans)) {
      ledger.miss(
          gone, Scan.channel(gone.physical()), selection.server().deleteMissing(), findings);
    }
    return true;
  }

  /**
   * Before any poll has succeeded there are no rows to stand on, so the input must not count as
   * loaded.
   */
  private void fail(String problem, Findings findings) throws SQLException {
    if (ledger.origins().isEmpty()) {
      throw new SQLException(
          selection.input().place().say("the database cannot be read: " + problem));
    }
    // An outage is one accident, however its messages vary.
    if (!ledger.origins().contains(DATABASE)) {
      String reason = "a poll of the database failed: " + problem + ". The last good rows stay.";
      Channel channel = new Channel(Channel.Kind.LOG, selection.input().name(), 0);
      ledger.fail(DATABASE, new Arrival.Unreadable(channel, 0, reason), "", findings);
    }
  }

  @Override
  public Row position() {
    return ledger.save();
  }

  @Override
  public void pause() throws InterruptedException {
    Thread.sleep(selection.server().every().toMillis());
  }
}
