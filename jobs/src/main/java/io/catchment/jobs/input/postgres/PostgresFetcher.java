package io.catchment.jobs.input.postgres;

import static org.apache.flink.util.IOUtils.closeQuietly;

import io.catchment.jobs.input.Problem;
import io.catchment.jobs.input.postgres.Progress.Chunk;
import io.catchment.jobs.input.postgres.Progress.Position;
import io.catchment.schemas.pipeline.Mistake;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.apache.flink.cdc.connectors.base.source.meta.split.ChangeEventRecords;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceRecords;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the reader's splits one after another, in the fetcher's thread. While the server cannot be
 * read, it says so and tries again from the last batch, since a failure would restart every input.
 */
final class PostgresFetcher implements SplitReader<SourceRecords, SourceSplitBase> {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresFetcher.class);
  private static final Duration RETRY = Duration.ofSeconds(1);

  /** The log cannot be decoded across a time at which the publication did not exist. */
  private static final String UNDEFINED_OBJECT = "42704";

  private final Selection selection;
  private final Dialect dialect;
  private final Queue<SourceSplitBase> splits = new ArrayDeque<>();
  private @Nullable Session session;
  private @Nullable Watch watch;
  private @Nullable Reading reading;
  private @Nullable Progress handedOver;
  private @Nullable List<Problem> said;
  private boolean failing;
  private boolean undecodable;
  private boolean madeSlot;
  private Deadline retry = Deadline.PASSED;

  PostgresFetcher(Selection selection, Dialect dialect) {
    this.selection = selection;
    this.dialect = dialect;
  }

  @Override
  public RecordsWithSplitIds<SourceRecords> fetch() throws IOException {
    SourceSplitBase split = splits.element();
    Optional<Batch> batch;
    try {
      batch = read(split);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (SQLException | RuntimeException e) {
      batch = failed(e);
    }
    var records = batch.map(Batch::wrap).stream().iterator();
    if (reading == null || !reading.isFinished()) {
      return ChangeEventRecords.forRecords(split.splitId(), records);
    }
    closeQuietly(reading);
    reading = null;
    handedOver = null;
    splits.remove();
    return ChangeEventRecords.forSnapshotRecords(split.splitId(), records);
  }

  private Optional<Batch> read(SourceSplitBase split)
      throws SQLException, IOException, InterruptedException {
    if (!retry.hasPassed()) {
      Session.pause();
      return Optional.empty();
    }
    if (reading == null) {
      reading = split.isSnapshotSplit() ? scan(split.asSnapshotSplit()) : follow(split);
    }
    Optional<Batch> batch = reading.next();
    if (batch.isPresent()) {
      Progress now = batch.get().progress();
      failing &=
          now instanceof Position a && handedOver instanceof Position b && a.lsn() == b.lsn();
      handedOver = now;
      say(reading.problems(), batch.get().events());
    }
    return batch;
  }

  /** A connection that is lost is made again in silence, unless the last one got no further. */
  private Optional<Batch> failed(Exception e) throws IOException {
    // What a fetch task throws in its own thread comes wrapped.
    Optional<SQLException> refusal = ExceptionUtils.findThrowable(e, SQLException.class);
    String why =
        ExceptionUtils.findThrowable(e, Mistake.class)
            .map(selection::reason)
            .or(() -> refusal.map(SQLException::getMessage))
            .orElseThrow(() -> new IOException(selection.place().say(e.toString()), e));
    undecodable |= refusal.filter(r -> UNDEFINED_OBJECT.equals(r.getSQLState())).isPresent();
    close();
    if (!failing) {
      LOG.info(selection.place().say("connecting again"), e);
      failing = true;
      return Optional.empty();
    }
    retry = Deadline.in(RETRY);
    List<Problem> open = new ArrayList<>(said == null ? List.of() : said);
    open.removeIf(problem -> problem.kind() == Problem.Kind.UNREACHABLE);
    open.add(new ProblemTexts(selection).unreachable(why));
    var events = new Events(selection);
    say(open, events);
    return Optional.of(new Batch(events, null));
  }

  private void say(List<Problem> open, Events events) {
    if (!open.equals(said)) {
      said = open;
      events.remark(selection.problems(open));
    }
  }

  private Reading scan(SnapshotSplit split) throws SQLException {
    Object[] bound = split.getSplitStart();
    Chunk saved = handedOver instanceof Chunk last ? last : bound == null ? null : Chunk.of(bound);
    return TableScan.open(selection, session(), watch(), Followed.of(split.getTableId()), saved);
  }

  private Reading follow(SourceSplitBase log)
      throws SQLException, IOException, InterruptedException {
    String boot = session().boot();
    Position start =
        handedOver instanceof Position last
            ? last.after(boot)
            : Position.of(log.asStreamSplit(), boot);
    var slot = new Slot(selection, session());
    boolean first = start.lsn() == Position.NO_SLOT;
    if (first && !madeSlot) {
      slot.checkAbsent();
    }
    slot.checkFree();
    watch().look(); // the publication must be older than the slot
    Optional<String> gap =
        undecodable ? Optional.of("has lost its publication") : slot.gapAfter(start);
    if (gap.isPresent()) {
      LOG.info(selection.place().say("the replication slot " + gap.get()));
      madeSlot = true;
      slot.recreate();
      undecodable = false;
      start = start.across(slot.confirmed());
    }
    Problem problem = first ? null : gap.map(new ProblemTexts(selection)::gap).orElse(null);
    var tail = new LogTail(selection, session(), watch(), start, problem);
    dialect.confirmTo(tail);
    return tail;
  }

  private Session session() throws SQLException {
    if (session == null) {
      session = Session.open(selection.server());
    }
    return session;
  }

  private Watch watch() throws SQLException {
    if (watch == null) {
      watch = new Watch(selection, session());
    }
    return watch;
  }

  @Override
  public void handleSplitsChanges(SplitsChange<SourceSplitBase> added) {
    splits.addAll(added.splits());
  }

  /** A fetch returns soon by itself. */
  @Override
  public void wakeUp() {}

  @Override
  public void close() {
    closeQuietly(reading);
    closeQuietly(session);
    reading = null;
    session = null;
    watch = null;
  }
}
