package io.catchment.jobs.input.mysql;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads one host for as long as its thread runs. Whatever ends a connection, the next one goes on
 * from what was last handed over, as a restored job would.
 */
final class HostReader {
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** A server hangs up on a reader that the job has kept waiting, so a lone break is no outage. */
  private static final Duration BETWEEN_LONE_BREAKS = Duration.ofMinutes(1);

  private final Selection selection;
  private final Handover handover;
  private final Map<String, LogTail.Prepared> prepared = new HashMap<>();
  private long lastBreak = System.nanoTime() - BETWEEN_LONE_BREAKS.toNanos();
  private volatile @Nullable Session session;
  private volatile boolean closed;

  HostReader(Selection selection, @Nullable Progress saved, Handover.Output output) {
    this.selection = selection;
    handover = new Handover(selection, saved, output);
  }

  /** Throws only for a fault of the job's own, or when it is closed. */
  void run() throws IOException, InterruptedException {
    try {
      while (!closed) {
        attempt();
        Thread.sleep(PAUSE.toMillis());
      }
    } finally {
      forgetPrepared();
    }
  }

  private void attempt() throws IOException, InterruptedException {
    try (Session opened = Session.open(selection.server(), selection.host())) {
      session = opened;
      new Preflight(selection, opened).checkSettings();
      new Follower(selection, opened, handover, prepared).follow();
    } catch (LostLog e) {
      lose(String.valueOf(e.getMessage()));
    } catch (Unfit e) {
      lose("the server's settings kept changes out of its log");
      handover.sayUnreachable(e.reason());
    } catch (SQLException | LogStream.Broken e) {
      broke(e);
    } catch (RuntimeException e) { // what is thrown within Flink CDC's tasks comes wrapped
      if (ExceptionUtils.indexOfType(e, SQLException.class) < 0) {
        throw e;
      }
      broke(e);
    }
  }

  private void lose(String reason) throws IOException, InterruptedException {
    forgetPrepared();
    Progress progress = handover.progress();
    if (progress != null) {
      handover.send(selection.bundle(), progress.lost(reason));
    }
  }

  private void broke(Exception failure) throws InterruptedException {
    long now = System.nanoTime();
    boolean lone = now - lastBreak >= BETWEEN_LONE_BREAKS.toNanos();
    lastBreak = now;
    if (failure instanceof LogStream.Broken broken && broken.isByRival()) {
      handover.sayUnreachable(
          "another reader has connected with the server_id %d. Give each job its own \"server_id\"."
              .formatted(selection.server().serverId()));
    } else if (!lone) {
      Throwable cause = ExceptionUtils.getRootCause(failure);
      handover.sayUnreachable(requireNonNullElse(cause.getMessage(), cause.toString()));
    }
  }

  private void forgetPrepared() throws IOException {
    for (LogTail.Prepared undecided : prepared.values()) {
      undecided.transaction().close();
    }
    prepared.clear();
  }

  /** Ends the query that its thread may be waiting for, which no interrupt does. */
  void abort() throws SQLException {
    closed = true;
    Session current = session;
    if (current != null) {
      current.abort();
    }
  }
}
