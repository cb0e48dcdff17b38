package io.catchment.jobs.input.postgres;

import io.catchment.jobs.input.Halt;
import io.catchment.jobs.input.postgres.Progress.Position;
import io.catchment.schemas.pipeline.Mistake;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.apache.flink.cdc.connectors.base.source.meta.split.ChangeEventRecords;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceRecords;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Reads the reader's splits one after another, in the fetcher's thread. */
final class PostgresFetcher implements SplitReader<SourceRecords, SourceSplitBase> {
  private final Selection selection;
  private final Dialect dialect;
  private final Queue<SourceSplitBase> splits = new ArrayDeque<>();
  private @Nullable Session session;
  private @Nullable Reading reading;

  PostgresFetcher(Selection selection, Dialect dialect) {
    this.selection = selection;
    this.dialect = dialect;
  }

  @Override
  public RecordsWithSplitIds<SourceRecords> fetch() throws IOException {
    SourceSplitBase split = splits.element();
    try {
      if (reading == null) {
        reading = open(split);
      } else if (reading instanceof LogTail tail && tail.isOutdated()) {
        closeReading();
        new Slot(selection, session()).awaitRelease();
        reading = follow(split.asStreamSplit(), tail.handedOver());
      }
      var records = reading.next().map(Batch::wrap).stream().iterator();
      if (!reading.isFinished()) {
        return ChangeEventRecords.forRecords(split.splitId(), records);
      }
      reading.close();
      reading = null;
      splits.remove();
      return ChangeEventRecords.forSnapshotRecords(split.splitId(), records);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (SQLException | RuntimeException e) {
      // What a fetch task throws in its own thread comes wrapped.
      Optional<Mistake> mistake = ExceptionUtils.findThrowable(e, Mistake.class);
      if (mistake.isPresent()) {
        throw new Halt(String.valueOf(mistake.get().getMessage()));
      }
      Throwable cause =
          ExceptionUtils.findThrowable(e, SQLException.class).map(Throwable.class::cast).orElse(e);
      throw new IOException(selection.place().say(String.valueOf(cause.getMessage())), e);
    }
  }

  private Reading open(SourceSplitBase split) throws SQLException, InterruptedException {
    return split.isSnapshotSplit()
        ? TableScan.open(selection, session(), split.asSnapshotSplit())
        : follow(split.asStreamSplit(), Position.of(split.asStreamSplit().getStartingOffset()));
  }

  private Reading follow(StreamSplit log, Position start)
      throws SQLException, InterruptedException {
    List<Followed> tables =
        log.getFinishedSnapshotSplitInfos().stream()
            .map(snapshot -> Followed.of(snapshot.getTableId()))
            .toList();
    var tail = new LogTail(selection, session(), tables, start);
    dialect.confirmTo(tail);
    return tail;
  }

  private Session session() throws SQLException {
    if (session == null) {
      session = Session.open(selection.server());
    }
    return session;
  }

  private void closeReading() throws SQLException, IOException {
    try (Session unusedSession = session;
        Reading unusedReading = reading) {
      session = null;
      reading = null;
    }
  }

  @Override
  public void handleSplitsChanges(SplitsChange<SourceSplitBase> added) {
    splits.addAll(added.splits());
  }

  /** A fetch returns soon by itself. */
  @Override
  public void wakeUp() {}

  @Override
  public void close() throws SQLException, IOException {
    closeReading();
  }
}
