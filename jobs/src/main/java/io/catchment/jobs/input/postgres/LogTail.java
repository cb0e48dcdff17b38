package io.catchment.jobs.input.postgres;

import static java.util.Objects.requireNonNull;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.postgres.Progress.Position;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reads the log in batches of whole transactions. Its position moves only from one commit to the
 * next, so the server alone decides what to send again after a restore.
 */
final class LogTail implements Reading {
  private static final int BATCH_BYTES = 256 << 10;
  private static final Duration BATCH_TIME = Duration.ofMillis(50);
  private static final Duration IDLE_PAUSE = Duration.ofMillis(10);
  private static final Duration WATCH_INTERVAL = Duration.ofSeconds(5);

  private final String database;
  private final Watch watch;
  private final PgOutput decoder;
  private final LogStream stream;

  /** Every commit from before this reading began lies before it. */
  private final long target;

  private @Nullable Overlap overlap;
  private PgOutput.@Nullable Begin transaction;
  private Spool spool;
  private long position;
  private long handedOver;
  private boolean caughtUp;
  private long nextWatch = System.nanoTime();

  LogTail(Selection selection, Session session, List<Relation> tables, Position start)
      throws SQLException {
    database = selection.server().database();
    spool = new Spool(database);
    position = start.lsn();
    new Slot(selection, session).checkReaches(position);
    watch = new Watch(selection, session, tables);
    decoder = new PgOutput(selection, new Catalog(session), watch.captures());
    stream = new LogStream(selection.server(), position);
    try {
      overlap = start.settled() ? null : new Overlap(selection.server());
      target = endOfLog(session);
    } catch (SQLException e) {
      stream.close();
      closeOverlap();
      throw e;
    }
  }

  /**
   * Includes commits that are not flushed yet. The server sends only what is flushed; taking a
   * transaction id makes this query write a commit, which has everything before it flushed soon.
   */
  private static long endOfLog(Session session) throws SQLException {
    return Long.parseLong(
        session.text("SELECT pg_current_wal_insert_lsn() - '0/0', pg_current_xact_id()"));
  }

  @Override
  public Optional<Batch> next() throws SQLException {
    readSome();
    if (transaction != null) {
      return Optional.empty();
    }
    if (System.nanoTime() - nextWatch >= 0) {
      watch.captures();
      watch.newWarnings().forEach(warning -> spool.remark(new Arrival.Warning(warning)));
      nextWatch = System.nanoTime() + WATCH_INTERVAL.toNanos();
    }
    if (!caughtUp && position >= target) {
      caughtUp = true;
      closeOverlap();
      spool.remark(new Arrival.CaughtUp());
    }
    if (spool.isEmpty() && position == handedOver) {
      return Optional.empty();
    }
    var batch = new Batch(spool, new Position(position, overlap == null));
    spool = new Spool(database);
    handedOver = position;
    return Optional.of(batch);
  }

  /** Reads until a batch is full or due, or the server has nothing more. */
  private void readSome() throws SQLException {
    long deadline = System.nanoTime() + BATCH_TIME.toNanos();
    // Once a batch is overdue in the middle of a transaction, it ends at the very next commit.
    boolean overdue = transaction != null;
    while (System.nanoTime() - deadline < 0) {
      ByteBuffer message = stream.poll();
      if (message == null) {
        if (transaction == null) {
          position = Math.max(position, stream.received());
        }
        if (spool.isEmpty()) {
          LockSupport.parkNanos(IDLE_PAUSE.toNanos());
        }
        return;
      }
      accept(decoder.decode(message));
      if (transaction == null && (overdue || spool.bytes() >= BATCH_BYTES)) {
        return;
      }
    }
  }

  private void accept(PgOutput.Message message) throws SQLException {
    if (message instanceof PgOutput.Begin begin) {
      transaction = begin;
    } else if (message instanceof PgOutput.Commit commit) {
      transaction = null;
      position = commit.end();
    } else if (message instanceof PgOutput.Changes changes) {
      PgOutput.Begin begin = requireNonNull(transaction, "a change outside a transaction");
      var stamp = new Change.Stamp(database, stream.received(), begin.commitMillis());
      for (Change change : changes.changes()) {
        Change whole = overlap == null ? change : overlap.complete(change, begin.transaction());
        whole.addTo(spool, stamp);
      }
    }
  }

  /** May be called from any thread. */
  void confirm(Position checkpointed) {
    stream.confirm(checkpointed.lsn());
  }

  @Override
  public boolean isFinished() {
    return false;
  }

  @Override
  public void close() throws SQLException, IOException {
    stream.close();
    closeOverlap();
    spool.close();
  }

  private void closeOverlap() throws SQLException {
    if (overlap != null) {
      overlap.close();
      overlap = null;
    }
  }
}
