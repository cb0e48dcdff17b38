package io.catchment.jobs.input.mysql;

import static java.util.Objects.requireNonNullElse;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Bundle;
import io.catchment.jobs.input.Halt;
import io.catchment.schemas.pipeline.Mistake;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Follower} for each host, in a thread of its own. Emits each batch within one call,
 * and only then moves the state of its host.
 */
final class MySqlReader implements SourceReader<Arrival, Progress> {
  private static final int WAITING_BATCHES = 8;

  private record Batch(Bundle events, Progress progress) {}

  private final List<Selection> hosts;
  private final Map<String, Progress> emitted = new HashMap<>();
  private final BlockingQueue<Batch> batches = new ArrayBlockingQueue<>(WAITING_BATCHES);
  private final List<Thread> threads = new ArrayList<>();
  private final Set<Session> sessions = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private volatile CompletableFuture<Void> news = new CompletableFuture<>();
  private volatile boolean closed;

  MySqlReader(List<Selection> hosts) {
    this.hosts = hosts;
  }

  /** Flink hands over the saved state before the start. */
  @Override
  public void addSplits(List<Progress> saved) {
    saved.forEach(progress -> emitted.put(progress.splitId(), progress));
  }

  @Override
  public void start() {
    for (Selection host : hosts) {
      Progress saved = emitted.get(Follower.splitId(host));
      var thread = new Thread(() -> follow(host, saved), "mysql " + host.host().label());
      thread.setDaemon(true);
      threads.add(thread);
      thread.start();
    }
  }

  private void follow(Selection host, @Nullable Progress saved) {
    try (Session session = Session.open(host.server(), host.host())) {
      sessions.add(session);
      Progress start = saved == null ? Follower.first(host, session) : saved;
      try (var follower = new Follower(host, start, this::enqueue)) {
        follower.follow(session);
      }
    } catch (Throwable e) { // else the task would wait for ever
      failure.compareAndSet(null, explain(host, e));
      news.complete(null);
    }
  }

  /** Is also called in the thread of the log's client, which no interrupt reaches. */
  private void enqueue(Bundle events, Progress progress) throws InterruptedException {
    var batch = new Batch(events, progress);
    do {
      if (closed) {
        throw new InterruptedException();
      }
    } while (!batches.offer(batch, 100, TimeUnit.MILLISECONDS));
    news.complete(null);
  }

  /** What is thrown within Flink CDC's tasks comes wrapped. */
  private static Exception explain(Selection host, Throwable thrown) {
    Optional<Mistake> mistake = ExceptionUtils.findThrowable(thrown, Mistake.class);
    if (mistake.isPresent()) {
      return new Halt(String.valueOf(mistake.get().getMessage()));
    }
    Throwable cause =
        ExceptionUtils.findThrowable(thrown, SQLException.class)
            .map(Throwable.class::cast)
            .orElse(thrown);
    return new IOException(host.say("%s", requireNonNullElse(cause.getMessage(), cause)), thrown);
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Arrival> output) throws Exception {
    if (news.isDone() && batches.isEmpty()) {
      news = new CompletableFuture<>(); // before the last look, so that nothing goes unnoticed
    }
    Exception failed = failure.get();
    if (failed != null) {
      throw failed;
    }
    Batch batch = batches.poll();
    if (batch == null) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    try (Bundle events = batch.events()) {
      events.emitTo(output::collect);
    }
    emitted.put(batch.progress().splitId(), batch.progress());
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return news;
  }

  @Override
  public List<Progress> snapshotState(long checkpointId) {
    return List.copyOf(emitted.values());
  }

  @Override
  public void notifyNoMoreSplits() {}

  /** Waits for the threads, since the server would take the next reader for a rival. */
  @Override
  public void close() throws SQLException, IOException, InterruptedException {
    closed = true;
    threads.forEach(Thread::interrupt);
    for (Session session : sessions) {
      session.abort();
    }
    for (Thread thread : threads) {
      thread.join(TimeUnit.SECONDS.toMillis(10));
    }
    for (Batch batch : batches) {
      batch.events().close();
    }
  }
}
