package io.catchment.jobs.input.changelog;

import io.catchment.jobs.input.Arrival;
import io.catchment.schemas.pipeline.Place;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** Lists a changelog again and again, and reads what is new in order of file name. */
final class ChangelogReader implements SourceReader<Arrival, Bookmarks> {
  private static final Executor AFTER_A_PAUSE =
      CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS);

  private final Path root;
  private final Place input;
  private final Map<String, Bookmark> bookmarks = new HashMap<>();
  private final Map<String, Long> sizesRead = new HashMap<>();
  private final Deque<Listing.Entry> due = new ArrayDeque<>();
  private @Nullable Lines open;
  private boolean listed;
  private boolean caughtUp;
  private CompletableFuture<Void> pause = CompletableFuture.completedFuture(null);

  ChangelogReader(Path root, Place input) {
    this.root = root;
    this.input = input;
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Arrival> output) throws IOException {
    if (open != null) {
      if (!open.read(output::collect)) {
        mark();
        close();
      }
    } else if (!due.isEmpty()) {
      openNext();
    } else if (listed) {
      if (!caughtUp) {
        output.collect(new Arrival.CaughtUp());
        caughtUp = true;
      }
      listed = false;
      pause = CompletableFuture.runAsync(() -> {}, AFTER_A_PAUSE);
      return InputStatus.NOTHING_AVAILABLE;
    } else {
      Listing.of(root).stream()
          .filter(file -> sizesRead.getOrDefault(file.name(), -1L) != file.size())
          .forEach(due::add);
      listed = true;
    }
    return InputStatus.MORE_AVAILABLE;
  }

  private void openNext() throws IOException {
    Listing.Entry file = due.removeFirst();
    try {
      open = new Lines(file, bookmarks.getOrDefault(file.name(), Bookmark.START), input);
      sizesRead.put(file.name(), file.size());
    } catch (NoSuchFileException vanished) {
      // The next listing has it under its new name, and must not find later files read before it.
      due.clear();
      listed = false;
    }
  }

  private void mark() throws IOException {
    if (open != null) {
      bookmarks.put(open.name(), open.bookmark());
    }
  }

  @Override
  public List<Bookmarks> snapshotState(long checkpointId) {
    try {
      mark();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return List.of(new Bookmarks(Map.copyOf(bookmarks)));
  }

  @Override
  public void addSplits(List<Bookmarks> restored) {
    restored.forEach(split -> bookmarks.putAll(split.files()));
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return pause;
  }

  @Override
  public void start() {}

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() throws IOException {
    if (open != null) {
      open.close();
      open = null;
    }
  }
}
