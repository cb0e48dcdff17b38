package io.catchment.jobs.input.kafka;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Channel;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Hands over Kafka's records undecoded, and says when a partition's backlog has been read. */
final class Records implements KafkaRecordDeserializationSchema<Arrival> {
  private static final long serialVersionUID = 1L;

  private final Backlog backlog;
  private final Set<TopicPartition> caughtUp = new HashSet<>();

  Records(Backlog backlog) {
    this.backlog = backlog;
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Arrival> output) {
    Channel channel = new Channel(Channel.Kind.TOPIC, record.topic(), record.partition());
    output.collect(
        record.serializedValueSize() > Arrival.MAX_EVENT_BYTES
            ? Arrival.Unreadable.tooLong(channel, record.offset())
            : new Arrival.Event(
                channel,
                record.offset(),
                record.value(),
                record.key(),
                header(record, "__debezium.oldkey"),
                header(record, "__debezium.newkey")));
    TopicPartition partition = new TopicPartition(record.topic(), record.partition());
    backlog
        .reached(partition, record.offset() + 1)
        .filter(first -> caughtUp.add(partition))
        .ifPresent(output::collect);
  }

  private static byte @Nullable [] header(ConsumerRecord<?, ?> record, String name) {
    Header header = record.headers().lastHeader(name);
    return header == null ? null : header.value();
  }

  @Override
  public TypeInformation<Arrival> getProducedType() {
    return Arrival.TYPE;
  }
}
