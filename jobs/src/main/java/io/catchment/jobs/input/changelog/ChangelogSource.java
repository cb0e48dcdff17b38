package io.catchment.jobs.input.changelog;

import io.catchment.jobs.input.Arrival;
import io.catchment.schemas.pipeline.Place;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/** A source of one reader, which finds the files and keeps their bookmarks itself. */
record ChangelogSource(String path, Place input) implements Source<Arrival, Bookmarks, Bookmarks> {
  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Arrival, Bookmarks> createReader(SourceReaderContext context) {
    return new ChangelogReader(Path.of(path), input);
  }

  @Override
  public SplitEnumerator<Bookmarks, Bookmarks> createEnumerator(
      SplitEnumeratorContext<Bookmarks> context) {
    return new NothingToAssign();
  }

  @Override
  public SplitEnumerator<Bookmarks, Bookmarks> restoreEnumerator(
      SplitEnumeratorContext<Bookmarks> context, Bookmarks none) {
    return new NothingToAssign();
  }

  @Override
  public SimpleVersionedSerializer<Bookmarks> getSplitSerializer() {
    return new Bookmarks.Serializer();
  }

  @Override
  public SimpleVersionedSerializer<Bookmarks> getEnumeratorCheckpointSerializer() {
    return new Bookmarks.Serializer();
  }

  private static final class NothingToAssign implements SplitEnumerator<Bookmarks, Bookmarks> {
    @Override
    public Bookmarks snapshotState(long checkpointId) {
      return new Bookmarks(Map.of());
    }

    @Override
    public void start() {}

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {}

    @Override
    public void addSplitsBack(List<Bookmarks> splits, int subtask) {}

    @Override
    public void addReader(int subtask) {}

    @Override
    public void close() {}
  }
}
