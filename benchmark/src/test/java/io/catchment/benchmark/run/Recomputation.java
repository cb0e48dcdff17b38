package io.catchment.benchmark.run;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.benchmark.events.Changelog;
import io.catchment.jobs.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The answers of the main workloads, by plain loops over the last version of each row. */
final class Recomputation {
  private static final Map<String, List<String>> KEYS =
      Map.of(
          "authors", List.of("source", "name", "org"),
          "papers", List.of("source", "title"),
          "students", List.of("name", "org"));

  private final Map<String, Map<List<String>, JsonNode>> tables = new HashMap<>();

  Recomputation(Path events) throws IOException {
    for (int partition = 0; partition < Changelog.PARTITIONS; partition++) {
      for (String line : Files.readAllLines(Changelog.file(events, partition))) {
        JsonNode event = Json.MAPPER.readTree(line);
        String table = event.at("/source/table").asText();
        String[] key = KEYS.getOrDefault(table, List.of("id")).toArray(String[]::new);
        if (event.get("op").asText().equals("d")) {
          table(table).remove(values(event.get("before"), key));
        } else {
          table(table).put(values(event.get("after"), key), event.get("after"));
        }
      }
    }
  }

  Checksum answer(String workload) {
    List<List<String>> rows =
        switch (workload) {
          case "selective" -> papers("CONF[0-9]");
          case "papers" -> papers(".*");
          case "chain", "hot-key" -> chain();
          case "aggregate" -> aggregate();
          case "coherence" -> mismatches();
          default -> throw new IllegalArgumentException(workload);
        };
    Checksum checksum = new Checksum();
    rows.forEach(row -> checksum.add(row, 1));
    return checksum;
  }

  private List<List<String>> papers(String conferences) {
    List<List<String>> rows = new ArrayList<>();
    for (JsonNode paper : table("papers").values()) {
      JsonNode author = table("authors").get(values(paper, "source", "author_name", "author_org"));
      JsonNode student = table("students").get(values(paper, "author_name", "author_org"));
      if (author != null
          && student != null
          && author.get("position").asText().equals("student")
          && author.get("conf_name").asText().matches(conferences)) {
        rows.add(
            concat(
                values(paper, "author_name", "author_org", "title"),
                values(student, "program", "graduation", "advisor")));
      }
    }
    return rows;
  }

  private List<List<String>> chain() {
    List<List<String>> rows = new ArrayList<>();
    for (JsonNode line : table("line_items").values()) {
      JsonNode order = table("orders").get(values(line, "order_id"));
      if (order != null) {
        JsonNode customer = table("customers").get(values(order, "customer_id"));
        rows.add(
            concat(
                values(line, "id"),
                values(customer, "city"),
                values(order, "status"),
                values(line, "cents")));
      }
    }
    return rows;
  }

  private List<List<String>> aggregate() {
    return chain().stream()
        .collect(
            groupingBy(
                row -> row.get(1), Collectors.summarizingLong(row -> Long.parseLong(row.get(3)))))
        .entrySet()
        .stream()
        .map(
            city ->
                List.of(
                    city.getKey(), "" + city.getValue().getSum(), "" + city.getValue().getMax()))
        .toList();
  }

  private List<List<String>> mismatches() {
    List<List<String>> rows = new ArrayList<>();
    for (String user : List.of("billing", "shipping")) {
      for (JsonNode copy : table(user).values()) {
        JsonNode original = table("registry").get(values(copy, "person"));
        if (original != null && !original.get("address").equals(copy.get("address"))) {
          rows.add(
              concat(
                  List.of(user),
                  values(copy, "id", "person", "address"),
                  values(original, "address")));
        }
      }
    }
    return rows;
  }

  private Map<List<String>, JsonNode> table(String name) {
    return tables.computeIfAbsent(name, unused -> new HashMap<>());
  }

  private static List<String> values(JsonNode row, String... columns) {
    return Arrays.stream(columns).map(column -> row.path(column).asText()).toList();
  }

  @SafeVarargs
  private static List<String> concat(List<String>... parts) {
    return Arrays.stream(parts).flatMap(List::stream).toList();
  }
}
