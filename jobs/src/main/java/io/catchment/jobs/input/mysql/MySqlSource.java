package io.catchment.jobs.input.mysql;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.NothingToAssign;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** A source of one reader, which follows all hosts and keeps their progress itself. */
record MySqlSource(List<Selection> hosts) implements Source<Arrival, Progress, Progress> {
  private static final Progress NONE = new Progress("", null, "", List.of());

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Arrival, Progress> createReader(SourceReaderContext context) {
    return new MySqlReader(hosts);
  }

  @Override
  public SplitEnumerator<Progress, Progress> createEnumerator(
      SplitEnumeratorContext<Progress> context) {
    return new NothingToAssign<>(NONE);
  }

  @Override
  public SplitEnumerator<Progress, Progress> restoreEnumerator(
      SplitEnumeratorContext<Progress> context, Progress none) {
    return new NothingToAssign<>(none);
  }

  @Override
  public SimpleVersionedSerializer<Progress> getSplitSerializer() {
    return new Progress.Serializer();
  }

  @Override
  public SimpleVersionedSerializer<Progress> getEnumeratorCheckpointSerializer() {
    return new Progress.Serializer();
  }
}
