package io.catchment.jobs.demo;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catchment.jobs.json.Json;
import io.catchment.schemas.plan.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;

/**
 * Six shops that take and ship orders, and a billing system that copies their customers' addresses.
 */
public final class ShopChain {
  private static final List<String> SHOPS =
      List.of("north", "east", "south", "west", "airport", "online");
  private static final int CUSTOMERS = 50;
  private static final int OPEN_ORDERS = 150;
  private static final int ORDERS_A_BEAT = 20;
  private static final int BIG = 1000;

  /** Something that happens, and the streams in which it shows. */
  public record Scene(String story, Runnable action, List<String> streams) {}

  private final Path folder;
  private final Random random = new Random(1);
  private int nextOrder = 1;
  private long changes;

  /** Writes the pipeline file and the first rows into {@code folder}. */
  public ShopChain(Path folder) throws IOException {
    this.folder = folder;
    try (InputStream pipeline =
        requireNonNull(ShopChain.class.getResourceAsStream("pipeline.yaml"))) {
      Files.copy(pipeline, pipelineFile());
    }
    for (int id = 1; id <= CUSTOMERS; id++) {
      customer(id, "customer" + id + "@example.org");
      account(id, "customer" + id + "@example.org");
    }
  }

  public Path pipelineFile() {
    return folder.resolve("pipeline.yaml");
  }

  public long changes() {
    return changes;
  }

  public List<Scene> scenes() {
    String view = Streams.view("big_orders");
    return List.of(
        new Scene(
            "Orders pour in from all six shops. Only north and east can ever change the view, so the others are dropped.\n   (A delete does not say whose row it was, so it counts under NULL.)",
            () -> order(-1, "north", 7, BIG + 250),
            List.of(view, Streams.SOURCES, Streams.RELEVANCE)),
        new Scene(
            "North feeds the view (level 0). East could, but does not yet. Now east takes a big order.",
            () -> order(-2, "east", 12, BIG + 900),
            List.of(view, Streams.RELEVANCE)),
        new Scene(
            "Customer 7 has a new address. The view follows at once. Billing does not, and is told.",
            () -> customer(7, "new-address@example.org"),
            List.of(view, Streams.INCOHERENCE)),
        new Scene(
            "Billing corrects its copy, which resolves the message. North's order moves to south, and leaves the view.",
            () -> {
              account(7, "new-address@example.org");
              order(-1, "south", 7, BIG + 250);
            },
            List.of(view, Streams.INCOHERENCE)));
  }

  /** Takes some small orders, and ships as many old ones. */
  public void trade() {
    for (int i = 0; i < ORDERS_A_BEAT; i++, nextOrder++) {
      order(
          nextOrder,
          SHOPS.get(random.nextInt(SHOPS.size())),
          1 + random.nextInt(CUSTOMERS),
          5 + random.nextInt(300));
      if (nextOrder > OPEN_ORDERS) {
        append("shops", "orders", "d", "before", row().put("id", id(nextOrder - OPEN_ORDERS)));
      }
    }
  }

  private void order(int number, String shop, int customer, int amount) {
    append(
        "shops",
        "orders",
        "u",
        "after",
        row()
            .put("id", id(number))
            .put("shop", shop)
            .put("customer", customer)
            .put("amount", amount));
  }

  /** The story's own orders have negative numbers, and so ids that trade never reaches. */
  private static int id(int number) {
    return number < 0 ? -number : 100 + number;
  }

  private void customer(int id, String email) {
    append("crm", "customers", "u", "after", row().put("id", id).put("email", email));
  }

  private void account(int customer, String email) {
    append(
        "billing",
        "accounts",
        "u",
        "after",
        row().put("account", "A-" + customer).put("customer", customer).put("email", email));
  }

  private static ObjectNode row() {
    return Json.MAPPER.createObjectNode();
  }

  private void append(String input, String table, String op, String image, ObjectNode row) {
    ObjectNode event = row().put("op", op);
    event.set(image, row);
    event.putObject("source").put("table", table);
    try {
      Files.writeString(
          folder.resolve(input + ".jsonl"),
          event + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    changes++;
  }
}
