package io.catchment.jobs.input.jdbc;

import io.catchment.jobs.input.Problem;
import io.catchment.jobs.input.monitor.Findings;
import io.catchment.jobs.input.monitor.Ledger;
import io.catchment.jobs.input.monitor.Shape;
import io.catchment.schemas.rows.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Reads all of an input's tables in one transaction, again and again. */
final class Poller extends DatabaseWatcher {
  private final Selection selection;
  private final Ledger ledger;

  Poller(Selection selection, Ledger ledger) {
    super(selection);
    this.selection = selection;
    this.ledger = ledger;
  }

  @Override
  List<Problem> read(Findings findings) throws SQLException, InterruptedException {
    List<Findings.Draft> drafts = new ArrayList<>();
    List<Shape> gone;
    List<Problem> problems;
    try (Database database = Database.open(selection.server())) {
      ReadTransaction transaction = ReadTransaction.begin(selection, database);
      for (Scan scan : transaction.scans()) {
        Findings.Draft draft =
            findings.draft(scan.shape(), Scan.channel(scan.relation().physical()));
        if (transaction.attempt(scan.relation(), () -> scan.readAll(database, draft::add))) {
          drafts.add(draft);
        }
      }
      gone = transaction.end(ledger.origins());
      problems = transaction.problems();
    }
    drafts.forEach(draft -> ledger.offer(draft, findings));
    gone.forEach(origin -> ledger.drop(origin, Scan.channel(origin.physical()), findings));
    return problems;
  }

  @Override
  void awaitChanges() throws InterruptedException {
    Thread.sleep(selection.server().every().toMillis());
  }

  @Override
  public Row position() {
    return ledger.save();
  }
}
