package io.catchment.jobs.input.mysql;

import static java.util.Objects.requireNonNullElse;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Bundle;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link HostReader} for each host, in a thread of its own. Emits each batch within one
 * call, and only then moves the state of its host.
 */
final class MySqlReader implements SourceReader<Arrival, Progress> {
  private static final int WAITING_BATCHES = 8;

  private record Batch(Bundle events, @Nullable Progress progress) {}

  private final List<Selection> hosts;
  private final Map<String, Progress> emitted = new HashMap<>();
  private final BlockingQueue<Batch> batches = new ArrayBlockingQueue<>(WAITING_BATCHES);
  private final List<Thread> threads = new ArrayList<>();
  private final List<HostReader> readers = new ArrayList<>();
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
      var reader = new HostReader(host, emitted.get(host.splitId()), this::enqueue);
      readers.add(reader);
      var thread = new Thread(() -> run(host, reader), "mysql " + host.host().label());
      thread.setDaemon(true);
      threads.add(thread);
      thread.start();
    }
  }

  private void run(Selection host, HostReader reader) {
    try {
      reader.run();
    } catch (Throwable e) { // else the task would wait for ever
      failure.compareAndSet(
          null, new IOException(host.say("%s", requireNonNullElse(e.getMessage(), e)), e));
      news.complete(null);
    }
  }

  /** Flink CDC's task may swallow an interrupt. */
  private void enqueue(Bundle events, @Nullable Progress progress) throws InterruptedException {
    var batch = new Batch(events, progress);
    do {
      if (closed) {
        throw new InterruptedException();
      }
    } while (!batches.offer(batch, 100, TimeUnit.MILLISECONDS));
    news.complete(null);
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
    Progress progress = batch.progress();
    if (progress != null) {
      emitted.put(progress.splitId(), progress);
    }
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
    for (HostReader reader : readers) {
      reader.abort();
    }
    for (Thread thread : threads) {
      thread.join(TimeUnit.SECONDS.toMillis(10));
    }
    for (Batch batch : batches) {
      batch.events().close();
    }
  }
}
