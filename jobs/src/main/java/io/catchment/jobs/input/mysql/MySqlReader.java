package io.catchment.jobs.input.mysql;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Bundle;
import io.catchment.jobs.input.Handoff;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link HostReader} for each host, in a thread of its own. Emits each batch within one
 * call, and only then moves the state of its host.
 */
final class MySqlReader implements SourceReader<Arrival, Progress> {
  private record Batch(Bundle events, @Nullable Progress progress) {}

  private final List<Selection> hosts;
  private final Map<String, Progress> emitted = new HashMap<>();
  private final Handoff<Batch> batches = new Handoff<>();
  private final List<HostReader> readers = new ArrayList<>();

  MySqlReader(List<Selection> hosts) {
    this.hosts = hosts;
  }

  /**
   * Flink hands over the saved state before the start. A host that has left loses it with its rows.
   */
  @Override
  public void addSplits(List<Progress> saved) {
    saved.forEach(progress -> emitted.put(progress.splitId(), progress));
    emitted.keySet().retainAll(hosts.stream().map(Selection::splitId).toList());
  }

  @Override
  public void start() {
    for (Selection host : hosts) {
      var reader = new HostReader(host, emitted.get(host.splitId()), this::enqueue);
      readers.add(reader);
      batches.start("mysql " + host.host().label(), what -> host.say("%s", what), reader::run);
    }
  }

  private void enqueue(Bundle events, @Nullable Progress progress) throws InterruptedException {
    batches.put(new Batch(events, progress));
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Arrival> output) throws Exception {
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
    return batches.news();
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
    batches.interrupt();
    for (HostReader reader : readers) {
      reader.abort();
    }
    for (Batch batch : batches.join()) {
      batch.events().close();
    }
  }
}
