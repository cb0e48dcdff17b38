package io.catchment.jobs.input.kafka;

import io.catchment.jobs.input.Arrival;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/** The offset of the last record in each partition that had one when the run began. */
record Backlog(Map<TopicPartition, Long> lastOffsets) implements Serializable {
  /** What to say about a partition whose next record is at {@code offset}. */
  Optional<Arrival> reached(TopicPartition partition, long offset) {
    return offset > lastOffsets.getOrDefault(partition, Long.MAX_VALUE)
        ? Optional.of(new Arrival.CaughtUp(partition.toString(), lastOffsets.size()))
        : Optional.empty();
  }
}
