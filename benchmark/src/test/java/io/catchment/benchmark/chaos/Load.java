package io.catchment.benchmark.chaos;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catchment.benchmark.chaos.Story.Change;
import io.catchment.benchmark.chaos.Story.Contact;
import io.catchment.benchmark.chaos.Story.Customer;
import io.catchment.benchmark.chaos.Story.Order;
import io.catchment.jobs.json.Json;
import io.catchment.jobs.testing.PostgresServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Tells the story to PostgreSQL and Kafka, each part of it once, whichever of them is down. */
final class Load implements AutoCloseable {
  static final String DATABASE = "postgres";

  private static final String TOPIC = "contacts";
  private static final long PAUSE_MILLIS = 50;
  private static final String TABLES =
      """
      CREATE TABLE ledger (number int PRIMARY KEY);
      CREATE TABLE orders (id int PRIMARY KEY, shop text, customer int, amount int);
      CREATE TABLE customers (shop text, id int, email text, active boolean, PRIMARY KEY (shop, id))
      """;

  private final Story story;
  private final PostgresServer postgres;
  private final KafkaProducer<String, String> producer;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<Void>> writers;
  private final AtomicIntegerArray events = new AtomicIntegerArray(Story.PARTITIONS);
  private final Queue<String> alterations = new ConcurrentLinkedQueue<>();
  private volatile int transactions;
  private volatile boolean ending;

  Load(Story story, PostgresServer postgres, String kafka) throws Exception {
    this.story = story;
    this.postgres = postgres;
    postgres.execute(DATABASE, TABLES, Tenants.SET_UP);
    try (Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", kafka))) {
      admin.createTopics(List.of(new NewTopic(TOPIC, Story.PARTITIONS, (short) 1))).all().get();
    }
    producer =
        new KafkaProducer<>(
            Map.<String, Object>of(
                "bootstrap.servers", kafka,
                "delivery.timeout.ms", Integer.MAX_VALUE,
                "max.block.ms", Long.MAX_VALUE),
            new StringSerializer(),
            new StringSerializer());
    writers = List.of(threads.submit(this::commitAll), threads.submit(this::sendAll));
  }

  /** It is lost if the database is killed during that transaction. */
  void inNextTransaction(String statement) {
    alterations.add(statement);
  }

  /** A prefix that the servers do not hold yet, and soon will. */
  Prefix upcoming() throws ExecutionException, InterruptedException {
    for (Future<Void> writer : writers) {
      if (writer.isDone()) {
        writer.get();
      }
    }
    return written(1);
  }

  /** Stops writing, and gives all that was written. */
  Prefix end() throws ExecutionException, InterruptedException {
    ending = true;
    for (Future<Void> writer : writers) {
      writer.get();
    }
    return written(0);
  }

  private Prefix written(int more) {
    return new Prefix(
        transactions + more,
        IntStream.range(0, events.length()).mapToObj(part -> events.get(part) + more).toList());
  }

  private Void commitAll() throws InterruptedException, SQLException {
    while (true) {
      try (Connection db = postgres.connect(DATABASE);
          Statement statement = db.createStatement();
          ResultSet last = statement.executeQuery("SELECT max(number) FROM ledger")) {
        // A commit that got no answer may have happened.
        last.next();
        transactions = last.getInt(1);
        for (int number = last.getInt(1) + 1; !ending; number++) {
          statement.execute(sql(number));
          transactions = number;
          Thread.sleep(PAUSE_MILLIS);
        }
        return null;
      } catch (SQLException e) {
        // These classes are a lost connection, and a server that is starting or stopping.
        if (!e.getSQLState().matches("(08|57).*")) {
          throw e;
        }
        Thread.sleep(PAUSE_MILLIS * 4);
      }
    }
  }

  private String sql(int transaction) {
    return Stream.of(
            Stream.ofNullable(alterations.poll()),
            story.transaction(transaction).stream().map(Load::sql),
            Stream.of(
                Tenants.write(transaction), "INSERT INTO ledger VALUES (" + transaction + ")"))
        .flatMap(statements -> statements)
        .collect(joining(";", "BEGIN;", "; COMMIT"));
  }

  private static String sql(Change change) {
    if (change instanceof Order o) {
      return o.present()
          ? "INSERT INTO orders VALUES (%s, '%s', %s, %s) ON CONFLICT (id) DO UPDATE SET (shop, customer, amount) = ('%2$s', %3$s, %4$s)"
              .formatted(o.id(), Story.shop(o.shop()), o.customer(), o.amount())
          : "DELETE FROM orders WHERE id = " + o.id();
    }
    Customer c = (Customer) change;
    return c.present()
        ? "INSERT INTO customers VALUES ('%s', %s, '%s', %s) ON CONFLICT (shop, id) DO UPDATE SET (email, active) = ('%3$s', %4$s)"
            .formatted(Story.shop(c.shop()), c.id(), c.email(), c.active())
        : "DELETE FROM customers WHERE (shop, id) = ('%s', %s)"
            .formatted(Story.shop(c.shop()), c.id());
  }

  private Void sendAll() throws ExecutionException, InterruptedException {
    while (!ending) {
      for (int part = 0; part < Story.PARTITIONS; part++) {
        Contact contact = story.event(part, events.get(part) + 1);
        ObjectNode row = Json.MAPPER.valueToTree(contact);
        String event =
            Json.MAPPER
                .createObjectNode()
                .put("op", "u")
                .set("after", row.put("shop", Story.shop(contact.shop())))
                .toString();
        producer.send(new ProducerRecord<>(TOPIC, part, null, event)).get();
        events.incrementAndGet(part);
      }
      Thread.sleep(PAUSE_MILLIS);
    }
    return null;
  }

  @Override
  public void close() {
    threads.shutdownNow();
    producer.close(Duration.ZERO);
  }
}
