package io.catchment.jobs.input.mysql;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Bundle;
import io.catchment.jobs.input.mysql.Progress.Followed;
import io.catchment.schemas.pipeline.Mistake;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads whole tables from the database. Each chunk is a transaction of its own, so none holds up an
 * ALTER or the purge of old rows for long. The chunks are thus of different ages, until the log has
 * been read from the table's {@code since} to past the last of them.
 */
final class Loader {
  private static final int BATCH_BYTES = 4 << 20;

  /** Where the rows go. */
  interface Target {
    Bundle bundle();

    /** The bundle may be handed over now, and a restore would then go on from here. */
    void reached(Progress progress) throws InterruptedException;
  }

  private final Selection selection;
  private final Session session;
  private final Catalog catalog;
  private final Target target;
  private Progress progress;

  Loader(Selection selection, Session session, Progress progress, Target target) {
    this.selection = selection;
    this.session = session;
    this.progress = progress;
    this.target = target;
    catalog = new Catalog(session);
  }

  /** Reads what the first snapshot has left. */
  void finishSnapshot() throws SQLException, InterruptedException {
    while (!progress.unread().isEmpty()) {
      List<TableName> unread = progress.unread();
      // If the table has gone, the log will tell how.
      load(unread.get(0), /* replace= */ false);
      progress = progress.scanning(unread.subList(1, unread.size()), null);
      target.reached(progress);
    }
  }

  /** Puts the table's rows in the place of those that are held. */
  void reload(TableName name, String reason) throws SQLException, InterruptedException {
    Followed known = progress.table(name);
    if (!load(name, /* replace= */ true)) {
      if (known != null) {
        Change.truncation(known.capture()).addTo(target.bundle(), Change.Stamp.SNAPSHOT);
        warn(selection.say("table %s is gone, and its rows are taken out.", name));
      }
      progress = progress.without(name);
    } else if (known != null) {
      warn(selection.say("table %s was read again, because %s.", name, reason));
    }
    progress = progress.scanning(List.of(), null);
    target.reached(progress);
  }

  /** Returns whether the table was there to the end. */
  private boolean load(TableName name, boolean replace) throws SQLException, InterruptedException {
    TableScan scan = null;
    boolean begun = !replace && progress.from() != null;
    while (true) {
      Followed known = progress.table(name);
      session.begin();
      Capture table = inspect(name, known);
      if (table == null) {
        session.commit();
        return false;
      }
      if (table.bag()) {
        session.commit();
        return loadBag(name, replace || known != null);
      }
      if (!begun || known == null || !known.capture().readsLike(table)) {
        begin(table, replace || known != null);
        begun = true;
        scan = null;
        continue;
      }
      scan = scan == null ? new TableScan(selection, session, table) : scan;
      String next = scan.readChunk(progress.from(), this::add);
      session.commit();
      if (next == null) {
        return true;
      }
      progress = progress.scanning(progress.unread(), next);
      target.reached(progress);
    }
  }

  /** In one transaction, whose place in the log is known, since no change may count twice. */
  private boolean loadBag(TableName name, boolean replace)
      throws SQLException, InterruptedException {
    var log = new BinaryLog(session);
    BinaryLog.Span moment = log.beginSnapshot(name);
    Capture table = inspect(name, progress.table(name));
    if (table != null) {
      follow(new Followed(table, moment.since(), moment.until()), log.status(), replace);
      new TableScan(selection, session, table).readChunk(null, this::add);
    }
    session.commit();
    return table != null;
  }

  /** The table cannot be altered until the commit, so its definition is that of the log's end. */
  private void begin(Capture table, boolean replace) throws SQLException, InterruptedException {
    var log = new BinaryLog(session);
    BinaryLog.Status status = log.status();
    follow(new Followed(table, status.end(), status.end()), status, replace);
    session.commit();
    log.awaitCommits();
  }

  private void follow(Followed table, BinaryLog.Status log, boolean replace) throws SQLException {
    Preflight.checkLogged(selection, log, table.name());
    if (replace) {
      Change.truncation(table.capture()).addTo(target.bundle(), Change.Stamp.SNAPSHOT);
      selection.cascadeWarning(table.capture(), catalog).ifPresent(this::warn);
    }
    progress = progress.with(table).scanning(progress.unread(), null);
  }

  private @Nullable Capture inspect(TableName name, @Nullable Followed known) throws SQLException {
    Catalog.Access access = catalog.access(name);
    if (access == Catalog.Access.DENIED) {
      String denial = selection.say("%s", Preflight.denial(session, name));
      if (known != null) {
        throw new Mistake(denial);
      }
      warn(denial);
    }
    return access == Catalog.Access.GRANTED
        ? selection.capture(name, catalog, known == null ? null : known.capture())
        : null;
  }

  /** Rows of a chunk that has not ended come again after a restore, which does no harm. */
  private void add(Change row) throws InterruptedException {
    row.addTo(target.bundle(), Change.Stamp.SNAPSHOT);
    if (target.bundle().bytes() >= BATCH_BYTES) {
      target.reached(progress);
    }
  }

  private void warn(String warning) {
    target.bundle().remark(new Arrival.Warning(warning));
  }
}
