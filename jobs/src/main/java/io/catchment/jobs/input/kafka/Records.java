package io.catchment.jobs.input.kafka;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Channel;
import io.catchment.jobs.kafka.SchemaRegistry;
import io.catchment.schemas.pipeline.Registry;
import io.catchment.schemas.types.BadValue;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Hands over Kafka's records as JSON, and says when a partition's backlog has been read. */
final class Records implements KafkaRecordDeserializationSchema<Arrival> {
  private static final long serialVersionUID = 1L;

  private final Backlog backlog;
  private final @Nullable Registry registry;
  private final Set<TopicPartition> caughtUp = new HashSet<>();
  private transient @Nullable AvroRecords avro;

  /** The records are Avro if there is a registry. */
  Records(Backlog backlog, @Nullable Registry registry) {
    this.backlog = backlog;
    this.registry = registry;
  }

  @Override
  public void open(DeserializationSchema.InitializationContext context) {
    avro = registry == null ? null : new AvroRecords(new SchemaRegistry(registry));
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Arrival> output)
      throws IOException {
    output.collect(arrival(record));
    TopicPartition partition = new TopicPartition(record.topic(), record.partition());
    backlog
        .reached(partition, record.offset() + 1)
        .filter(first -> caughtUp.add(partition))
        .ifPresent(output::collect);
  }

  private Arrival arrival(ConsumerRecord<byte[], byte[]> record) throws IOException {
    Channel channel = new Channel(Channel.Kind.TOPIC, record.topic(), record.partition());
    byte[] key = key(record, record.key());
    byte[] value = record.value();
    if (value != null && value.length > Arrival.MAX_EVENT_BYTES) {
      return new Arrival.Unreadable(channel, record.offset(), Arrival.Unreadable.TOO_LONG, key);
    }
    try {
      return new Arrival.Event(
          channel,
          record.offset(),
          avro == null || value == null ? value : avro.value(record.topic(), value),
          key,
          header(record, "__debezium.oldkey"),
          header(record, "__debezium.newkey"));
    } catch (BadValue e) {
      return new Arrival.Unreadable(channel, record.offset(), e.reason(), key);
    }
  }

  private byte @Nullable [] header(ConsumerRecord<?, ?> record, String name) throws IOException {
    Header header = record.headers().lastHeader(name);
    return header == null ? null : key(record, header.value());
  }

  private byte @Nullable [] key(ConsumerRecord<?, ?> record, byte @Nullable [] key)
      throws IOException {
    if (key == null || key.length > Arrival.MAX_EVENT_BYTES) {
      return null;
    }
    return avro == null ? key : avro.key(record.topic(), key);
  }

  @Override
  public TypeInformation<Arrival> getProducedType() {
    return Arrival.TYPE;
  }
}
