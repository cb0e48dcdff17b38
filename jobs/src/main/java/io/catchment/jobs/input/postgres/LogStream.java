package io.catchment.jobs.input.postgres;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.catchment.schemas.pipeline.Connector;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The replication connection. It reports to the server from a thread of its own, because the server
 * hangs up on a silent reader, and back pressure can stop the fetcher for any length of time.
 */
final class LogStream implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LogStream.class);
  private static final long REPORT_MILLIS = 500;

  private final Session session;
  private final PGReplicationStream stream;
  private final ScheduledExecutorService reporter;

  /**
   * @param start the server sends the transactions that committed from here on, each whole
   */
  LogStream(Connector.Postgres server, long start) throws SQLException {
    session = Session.openForReplication(server);
    try {
      stream =
          session
              .replication()
              .replicationStream()
              .logical()
              .withSlotName(Session.quote(server.slot()))
              .withSlotOption("proto_version", 1)
              .withSlotOption("publication_names", server.slot())
              .withStartPosition(LogSequenceNumber.valueOf(start))
              .withStatusInterval(10, SECONDS)
              .withAutomaticFlush(false) // or the driver confirms what no checkpoint holds
              .start();
    } catch (SQLException e) {
      session.close();
      throw e;
    }
    reporter = Executors.newSingleThreadScheduledExecutor(r -> new Thread(r, "postgres-reporter"));
    Future<?> unused =
        reporter.scheduleWithFixedDelay(this::report, 0, REPORT_MILLIS, MILLISECONDS);
  }

  /** The next message, if one has arrived. */
  synchronized @Nullable ByteBuffer poll() throws SQLException {
    return stream.readPending();
  }

  /** The position of the last message or, if it said so since, how far the server has read. */
  long received() {
    return stream.getLastReceiveLSN().asLong();
  }

  /** Lets the server discard the log before this position. */
  void confirm(long position) {
    stream.setFlushedLSN(LogSequenceNumber.valueOf(position));
    stream.setAppliedLSN(LogSequenceNumber.valueOf(position));
  }

  /** The server answers with how far it has read, even if it found nothing to send. */
  private synchronized void report() {
    try {
      stream.forceUpdateStatus();
    } catch (SQLException e) {
      LOG.debug("Cannot report to the server; the next poll fails too", e);
    }
  }

  /** Hangs up, since the driver's way to end a stream reads all the rest of a transaction. */
  @Override
  public synchronized void close() throws SQLException {
    reporter.shutdown();
    report();
    session.close();
  }
}
