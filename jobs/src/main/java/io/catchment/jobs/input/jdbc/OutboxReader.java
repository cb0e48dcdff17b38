package io.catchment.jobs.input.jdbc;

import static java.util.Objects.requireNonNull;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.monitor.Findings;
import io.catchment.jobs.input.monitor.Ledger;
import io.catchment.jobs.input.monitor.Shape;
import io.catchment.jobs.input.monitor.Watcher;
import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Follows an outbox from snapshot to snapshot. Where the outbox cannot tell what became of a table,
 * the table is emptied and read whole within one epoch, so only its real changes reach the views.
 *
 * <p>Its position is a snapshot, and then the name and signature of each origin.
 */
final class OutboxReader implements Watcher {
  /** The least pause, which under many small transactions gathers them into one look. */
  private static final int TICK_MILLIS = 100;

  private static final String VANISHED = "";

  private record Link(Database database, Triggers triggers, Outbox outbox) {}

  private final Selection selection;
  private final String pipeline;
  private final Map<Row, String> signatures = new TreeMap<>();
  private final AtomicReference<@Nullable String> trimmable = new AtomicReference<>();
  private @Nullable String snapshot;
  private @Nullable Link link;

  OutboxReader(Selection selection, String pipeline, Row position) {
    this.selection = selection;
    this.pipeline = pipeline;
    RowReader reader = position.reader();
    snapshot = reader.hasNext() ? reader.textOrNull() : null;
    while (reader.hasNext()) {
      signatures.put(reader.row(), reader.text());
    }
    // A run that ends at its savepoint has no time to trim, so the next one does.
    trimmable.set(snapshot);
  }

  @Override
  public boolean look(Findings findings) throws SQLException, InterruptedException {
    try {
      Link open = link != null ? link : connect();
      look(open, findings);
      trim(open);
      return true;
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private void look(Link open, Findings findings) throws SQLException, InterruptedException {
    List<Scan> scans = selection.begin(open.database());
    open.triggers().check(scans);
    if (snapshot != null && !open.outbox().reachesBackTo(snapshot)) {
      findings.add(
          new Arrival.Warning(
              selection
                  .input()
                  .place()
                  .say(
                      "the outbox no longer reaches back to this state, so the tables are read whole again.")));
      snapshot = null;
      trimmable.set(null);
    }
    for (Scan scan : scans) {
      Shape shape = scan.shape();
      String signature = open.outbox().signature(scan);
      String earlier = signatures.put(shape.origin(), signature);
      Events events = new Events(shape, findings);
      if (snapshot != null && signature.equals(earlier)) {
        open.outbox()
            .changes(
                scan,
                snapshot,
                (row, copies) ->
                    scan.read(
                        row,
                        row.getRow(),
                        (line, texts, flaw) -> events.add(shape.sight(line, texts, flaw), copies)));
      } else {
        if (earlier != null) {
          events.truncate();
        }
        scan.readAll(
            open.database(), (line, texts, flaw) -> events.add(shape.sight(line, texts, flaw), 1));
      }
    }
    selection.vanished(signatures.keySet(), scans).forEach(gone -> miss(gone, findings));
    snapshot = open.outbox().snapshot();
    open.database().end();
  }

  private void miss(Shape shape, Findings findings) {
    if (selection.server().deleteMissing()) {
      new Events(shape, findings).truncate();
      signatures.remove(shape.origin());
    } else if (!VANISHED.equals(signatures.put(shape.origin(), VANISHED))) {
      findings.add(Ledger.vanished(shape, Scan.channel(shape.physical())));
    }
  }

  @Override
  public Row position() {
    RowWriter writer = new RowWriter().value(snapshot);
    signatures.forEach((origin, signature) -> writer.value(origin).value(signature));
    return writer.build();
  }

  @Override
  public void saved(Row position) {
    if (position.size() > 0) {
      trimmable.set(position.reader().textOrNull());
    }
  }

  @Override
  public void pause() throws SQLException, InterruptedException {
    Link open = requireNonNull(link);
    long end = System.nanoTime() + selection.server().every().toNanos();
    try {
      PGConnection listener = open.database().jdbc().unwrap(PGConnection.class);
      do {
        Thread.sleep(TICK_MILLIS);
        trim(open);
      } while (ArrayUtils.isEmpty(listener.getNotifications()) && System.nanoTime() - end < 0);
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private void trim(Link open) throws SQLException {
    String saved = trimmable.getAndSet(null);
    if (saved != null) {
      open.outbox().trim(saved);
    }
  }

  private Link connect() throws SQLException {
    Database database = Database.open(selection.server());
    try {
      Triggers triggers = new Triggers(selection, pipeline, database);
      database.execute("LISTEN " + triggers.name());
      link = new Link(database, triggers, new Outbox(database, triggers));
      return link;
    } catch (SQLException | Mistake e) {
      database.close();
      throw e;
    }
  }

  private SQLException failed(SQLException e) {
    return new SQLException(
        selection.input().place().say("the database cannot be read: " + selection.describe(e)));
  }

  @Override
  public void close() throws SQLException {
    if (link != null) {
      link.database().close();
    }
  }
}
