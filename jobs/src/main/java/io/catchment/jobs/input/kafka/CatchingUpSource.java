package io.catchment.jobs.input.kafka;

import io.catchment.jobs.input.Arrival;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Flink's Kafka source, which also speaks for the partitions that have no backlog to read. */
record CatchingUpSource(KafkaSource<Arrival> kafka, Backlog backlog)
    implements Source<Arrival, KafkaPartitionSplit, KafkaSourceEnumState> {

  @Override
  public Boundedness getBoundedness() {
    return kafka.getBoundedness();
  }

  @Override
  public SourceReader<Arrival, KafkaPartitionSplit> createReader(SourceReaderContext context)
      throws Exception {
    return new Reader(kafka.createReader(context), backlog);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context) {
    return kafka.createEnumerator(context);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state)
      throws IOException {
    return kafka.restoreEnumerator(context, state);
  }

  @Override
  public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
    return kafka.getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
    return kafka.getEnumeratorCheckpointSerializer();
  }

  private static final class Reader implements SourceReader<Arrival, KafkaPartitionSplit> {
    private final SourceReader<Arrival, KafkaPartitionSplit> kafka;
    private final Backlog backlog;
    private final Deque<Arrival> news = new ArrayDeque<>();

    Reader(SourceReader<Arrival, KafkaPartitionSplit> kafka, Backlog backlog) {
      this.kafka = kafka;
      this.backlog = backlog;
      if (backlog.lastOffsets().isEmpty()) {
        news.add(new Arrival.CaughtUp());
      }
    }

    /** A split that was read before comes from a restore, so before the first poll. */
    @Override
    public void addSplits(List<KafkaPartitionSplit> splits) {
      splits.forEach(
          split ->
              backlog
                  .reached(split.getTopicPartition(), split.getStartingOffset())
                  .ifPresent(news::add));
      kafka.addSplits(splits);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Arrival> output) throws Exception {
      while (!news.isEmpty()) {
        output.collect(news.removeFirst());
      }
      return kafka.pollNext(output);
    }

    @Override
    public void start() {
      kafka.start();
    }

    @Override
    public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
      return kafka.snapshotState(checkpointId);
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
      kafka.notifyCheckpointComplete(checkpointId);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return kafka.isAvailable();
    }

    @Override
    public void notifyNoMoreSplits() {
      kafka.notifyNoMoreSplits();
    }

    @Override
    public void close() throws Exception {
      kafka.close();
    }
  }
}
