package io.catchment.benchmark.run;

import static java.util.Objects.requireNonNull;

import io.catchment.jobs.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Follows a view's topic, and notes when the last committed row of each batch arrives. */
final class BatchArrivals implements AutoCloseable {
  /** A batch is one transaction. */
  static final int BATCH_ROWS = 100;

  private static final long POLL_MILLIS = 100;

  private final Map<Integer, Long> times = new ConcurrentHashMap<>();
  private final CompletableFuture<Void> reader;
  private volatile boolean closed;

  BatchArrivals(String servers, String topic) {
    reader =
        CompletableFuture.runAsync(() -> read(servers, topic), task -> new Thread(task).start());
  }

  /** How many have arrived whole. */
  int batches() {
    if (reader.isCompletedExceptionally()) {
      reader.join();
    }
    return times.size();
  }

  /** By {@link System#nanoTime}. */
  long time(int batch) {
    return requireNonNull(times.get(batch));
  }

  private void read(String servers, String topic) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            servers,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "max.poll.records",
            10_000);
    Map<Integer, Integer> rows = new HashMap<>();
    try (var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      while (!closed && consumer.assignment().isEmpty()) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
        consumer.assign(
            consumer.partitionsFor(topic).stream()
                .map(p -> new TopicPartition(topic, p.partition()))
                .toList());
      }
      while (!closed) {
        for (var record : consumer.poll(Duration.ofMillis(POLL_MILLIS))) {
          int batch = Json.MAPPER.readTree(record.value()).path("row").path("batch").asInt();
          if (rows.merge(batch, 1, Integer::sum) == BATCH_ROWS) {
            times.put(batch, System.nanoTime());
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    closed = true;
    reader.join();
  }
}
