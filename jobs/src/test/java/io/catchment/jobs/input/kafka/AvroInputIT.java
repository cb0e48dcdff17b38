package io.catchment.jobs.input.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.run.LocalRun;
import io.catchment.jobs.testing.KafkaBroker;
import io.catchment.jobs.testing.MockRegistry;
import io.catchment.jobs.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debezium's Avro from Apache's broker. */
class AvroInputIT {
  private static final String PIPELINE =
      """
      name: shop
      epoch: 100ms
      tables: {t: {%s}}
      inputs:
        feed:
          type: kafka
          servers: ${KAFKA}
          topics: items
          format: debezium-avro
          order_by: source.lsn
          schema_registry: {url: "${REGISTRY}", user: reader, password: "${PASSWORD}"}
      views: {names: {sql: "SELECT id, name FROM t"}}
      """
          .formatted(Items.TABLE);

  @Test
  void losesNothingWhileTheRegistryIsDown(@TempDir Path folder) throws Exception {
    var kafka = KafkaBroker.shared();
    try (var registry = new MockRegistry();
        Admin admin = kafka.admin();
        var producer =
            new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", kafka.servers()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
      admin.createTopics(List.of(new NewTopic("items", 2, (short) 1))).all().get();
      var items = new Items(registry);
      Workspace shop =
          new Workspace(folder, PIPELINE)
              .set("KAFKA", kafka.servers())
              .set("REGISTRY", registry.url());
      shop.set("PASSWORD", "hunter2").cli("check").refuses("pipeline.yaml:11", "refuses access");
      shop.set("PASSWORD", MockRegistry.PASSWORD);

      try (LocalRun run = shop.start(1)) {
        registry.outage.set(4);
        for (var record :
            List.of(
                new ProducerRecord<>("items", items.key(1), items.put(1, "new", 20)),
                new ProducerRecord<>("items", items.key(1), items.put(1, "old", 10)),
                new ProducerRecord<>("items", items.key(2), items.put(2, "gone", 5)),
                new ProducerRecord<byte[], byte[]>("items", items.key(2), null))) {
          producer.send(record).get();
        }
        Workspace.awaitRead(run, 3);
      }
      shop.once(2).succeeds();

      assertThat(registry.outage).hasValue(0);
      assertThat(shop.show("names")).containsExactly("0.1,new");
      assertThat(shop.show("sources", "changes", "stale")).containsExactly("3 1");
      assertThat(shop.show("rejected", "reason")).isEmpty();
    }
  }
}
