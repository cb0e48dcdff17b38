package io.catchment.jobs.input.postgres;

import static io.debezium.connector.postgresql.PostgresOffsetContext.LAST_COMMIT_LSN_KEY;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.postgres.Progress.Position;
import io.debezium.connector.postgresql.SourceInfo;
import io.debezium.data.Envelope.FieldName;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.flink.cdc.connectors.base.utils.SourceRecordUtils;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Reads the log in batches of whole transactions. Its position moves only from one commit to the
 * next, so the server alone decides what to send again after a restore.
 */
final class LogTail implements Reading {
  private static final int BATCH_BYTES = 256 << 10;
  private static final Duration BATCH_TIME = Duration.ofMillis(50);
  private static final Duration WATCH_INTERVAL = Duration.ofSeconds(5);

  private final String database;
  private final Session session;
  private final Watch watch;
  private final LogStream stream;

  /** Every commit from before this reading began lies before it. */
  private final long target;

  private @Nullable Overlap overlap;
  private boolean inTransaction;
  private Spool spool;
  private long position;
  private long handedOver;
  private boolean caughtUp;
  private long nextWatch = System.nanoTime();

  LogTail(Selection selection, Session session, List<Relation> tables, Position start)
      throws SQLException, InterruptedException {
    this.session = session;
    database = selection.server().database();
    spool = new Spool(database);
    position = start.lsn();
    new Slot(selection, session).checkReaches(position);
    watch = new Watch(selection, session, tables);
    List<Capture> captures = watch.captures();
    overlap = start.settled() ? null : new Overlap(selection.server());
    try {
      target = mark();
      stream = new LogStream(selection, session, captures, start);
    } catch (SQLException | InterruptedException | RuntimeException e) {
      closeOverlap();
      throw e;
    }
  }

  /**
   * Commits an empty message, since Debezium learns of a position only from a commit that it is
   * sent. That also flushes every earlier commit, and waits for no standby.
   */
  private long mark() throws SQLException {
    return Long.parseLong(
        session.text(
            """
            SELECT pg_logical_emit_message(true, 'catchment', '') - '0/0',
              set_config('synchronous_commit', 'local', true)
            """));
  }

  @Override
  public Optional<Batch> next() throws SQLException, InterruptedException {
    readSome();
    if (inTransaction) {
      return Optional.empty();
    }
    if (System.nanoTime() - nextWatch >= 0) {
      watch.captures();
      watch.newWarnings().forEach(warning -> spool.remark(new Arrival.Warning(warning)));
      if (caughtUp
          && session.holds("SELECT pg_current_wal_lsn() - '0/0' > ?", Long.toString(position))) {
        mark(); // so that the slot passes what others have written
      }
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
  private void readSome() throws SQLException, InterruptedException {
    long deadline = System.nanoTime() + BATCH_TIME.toNanos();
    // Once a batch is overdue in the middle of a transaction, it ends at the very next commit.
    boolean overdue = inTransaction;
    while (System.nanoTime() - deadline < 0) {
      SourceRecord record = stream.peek();
      if (record == null) {
        return;
      }
      // Each record tells where the last commit before it ended.
      if (record.sourceOffset().get(LAST_COMMIT_LSN_KEY) instanceof Long end && end > position) {
        position = end;
        inTransaction = false;
        if (overdue || spool.bytes() >= BATCH_BYTES) {
          return;
        }
      }
      stream.advance();
      if (SourceRecordUtils.isDataChangeRecord(record)) {
        inTransaction = true;
        add((Struct) record.value());
      }
    }
  }

  private void add(Struct event) throws SQLException {
    Struct source = event.getStruct(FieldName.SOURCE);
    Change change = Change.of(stream.table(source.getString(SourceInfo.TABLE_NAME_KEY)), event);
    if (overlap != null) {
      change = overlap.complete(change, source.getInt64(SourceInfo.TXID_KEY).intValue());
    }
    change.addTo(
        spool,
        new Change.Stamp(
            database,
            source.getInt64(SourceInfo.LSN_KEY),
            source.getInt64(SourceInfo.TIMESTAMP_KEY)));
  }

  /** May be called from any thread. */
  void confirm(Position checkpointed) {
    stream.confirm(checkpointed);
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
