package io.catchment.jobs.output;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.kafka.Broker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads one topic of the output from its beginning. The topic need not exist yet. */
final class TopicCursor implements Outlet.Cursor {
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Supplier<List<TopicPartition>> partitions;
  private final Function<ConsumerRecord<byte[], byte[]>, JsonNode> decoder;

  TopicCursor(
      Broker broker,
      Supplier<List<TopicPartition>> partitions,
      Function<ConsumerRecord<byte[], byte[]>, JsonNode> decoder) {
    this.consumer = broker.consumer();
    this.partitions = partitions;
    this.decoder = decoder;
  }

  @Override
  public List<JsonNode> next() {
    if (consumer.assignment().isEmpty()) {
      consumer.assign(partitions.get());
      consumer.seekToBeginning(consumer.assignment());
    }
    List<JsonNode> records = new ArrayList<>();
    while (records.isEmpty() && isBehind()) {
      consumer.poll(Broker.POLL).forEach(record -> records.add(decoder.apply(record)));
    }
    return records;
  }

  private boolean isBehind() {
    return consumer.assignment().stream()
            .anyMatch(partition -> consumer.currentLag(partition).orElse(0) > 0)
        || consumer.endOffsets(consumer.assignment()).entrySet().stream()
            .anyMatch(end -> consumer.position(end.getKey()) < end.getValue());
  }

  @Override
  public void close() {
    consumer.close();
  }
}
