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
import java.util.Set;
import org.apache.flink.cdc.connectors.base.utils.SourceRecordUtils;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Reads the log in batches of whole transactions. Its position moves only from one commit to the
 * next, so the server alone decides what to send again after a restore.
 *
 * <p>Parts that have come or gone since that position are filled or emptied first, as they are now.
 * Nothing is then handed over until the log has reached the present too, so that every batch still
 * ends in a state that the database has had.
 */
final class LogTail implements Reading {
  private static final int BATCH_BYTES = 256 << 10;
  private static final Duration BATCH_TIME = Duration.ofMillis(50);
  private static final Duration WATCH_INTERVAL = Duration.ofSeconds(5);

  private final Selection selection;
  private final Session session;
  private final Watch watch;
  private final LogStream stream;
  private final Set<Part> parts;
  private final boolean partsChanged;

  /** Every commit from before this reading began lies before it. */
  private final long target;

  private @Nullable Overlap overlap;
  private @Nullable Refill refill;
  private boolean inTransaction;
  private Events events;
  private long position;
  private Position handedOver;
  private boolean caughtUp;
  private boolean outdated;
  private long nextWatch = System.nanoTime();

  LogTail(Selection selection, Session session, List<Followed> splits, Position start)
      throws SQLException, InterruptedException {
    this.selection = selection;
    this.session = session;
    events = new Events(selection);
    position = start.lsn();
    handedOver = start;
    new Slot(selection, session).checkReaches(position);
    watch = new Watch(selection, session, splits);
    List<Captured> tables = watch.tables();
    var difference = PartChanges.since(start, splits, tables);
    parts = difference.now();
    partsChanged = !difference.isEmpty();
    try {
      overlap = start.settled() ? null : new Overlap(new Moment(selection.server()));
      difference.gone().forEach(part -> events.addFromSnapshot(Change.truncate(part)));
      refill = Refill.of(selection.server(), new Catalog(session), difference.come());
      target = mark();
      stream = new LogStream(selection, session, watch, Captured.partsOf(tables), start);
    } catch (SQLException | InterruptedException | RuntimeException e) {
      closeMoments();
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
    if (refill != null && !refill.isRead()) {
      refill.readSome(events::addFromSnapshot);
      return Optional.empty();
    }
    readSome();
    if (inTransaction) {
      return Optional.empty();
    }
    if (stream.metStranger() || System.nanoTime() - nextWatch >= 0) {
      lookAround();
    }
    if (outdated || (partsChanged && position < target)) {
      return Optional.empty();
    }
    if (!caughtUp && position >= target) {
      caughtUp = true;
      closeMoments();
      events.remark(selection.caughtUp());
    }
    if (events.isEmpty() && position == handedOver.lsn()) {
      return Optional.empty();
    }
    handedOver = new Position(position, overlap == null, parts);
    var batch = new Batch(events, handedOver);
    events = new Events(selection);
    return Optional.of(batch);
  }

  private void lookAround() throws SQLException {
    outdated = !PartChanges.between(parts, watch.tables()).isEmpty();
    watch.newWarnings().forEach(warning -> events.remark(new Arrival.Warning(warning)));
    if (caughtUp
        && session.holds("SELECT pg_current_wal_lsn() - '0/0' > ?", Long.toString(position))) {
      mark(); // so that the slot passes what others have written
    }
    nextWatch = System.nanoTime() + WATCH_INTERVAL.toNanos();
  }

  /** Whether a partition has come or gone, so that another must go on from {@link #handedOver}. */
  boolean isOutdated() {
    return outdated;
  }

  Position handedOver() {
    return handedOver;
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
        if (overdue || events.bytes() >= BATCH_BYTES) {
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
    int transaction = source.getInt64(SourceInfo.TXID_KEY).intValue();
    if (refill != null && refill.holds(change, transaction)) {
      return;
    }
    events.add(
        overlap == null ? change : overlap.complete(change, transaction),
        source.getInt64(SourceInfo.LSN_KEY),
        source.getInt64(SourceInfo.TIMESTAMP_KEY));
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
    closeMoments();
    events.close();
  }

  private void closeMoments() throws SQLException {
    try (Overlap unusedOverlap = overlap;
        Refill unusedRefill = refill) {
      overlap = null;
      refill = null;
    }
  }
}
