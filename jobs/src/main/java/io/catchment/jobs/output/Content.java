package io.catchment.jobs.output;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.json.Json;
import io.catchment.schemas.plan.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A stream folded to what stands now: a view's rows, the last record of each identity, or all
 * records.
 */
public final class Content {
  private final String stream;
  private final Map<JsonNode, Long> copies = new LinkedHashMap<>();
  private final Map<List<JsonNode>, JsonNode> latest = new LinkedHashMap<>();
  private final List<JsonNode> all = new ArrayList<>();

  public Content(String stream) {
    this.stream = stream;
  }

  /** Adds every epoch that is whole now, and gives the last of them. */
  public Optional<WholeEpochs.Epoch> catchUp(WholeEpochs epochs) throws InterruptedException {
    Optional<WholeEpochs.Epoch> last = Optional.empty();
    for (Optional<WholeEpochs.Epoch> next = epochs.next(); next.isPresent(); next = epochs.next()) {
      next.get().records().forEach(this::add);
      last = next;
    }
    return last;
  }

  /** Records must come in order of epoch. */
  public void add(JsonNode record) {
    List<JsonNode> identity = Streams.identity(stream).stream().map(record::path).toList();
    if (Streams.isView(stream)) {
      copies.merge(
          record.path("row"), record.path("diff").asLong(), (a, b) -> a + b == 0 ? null : a + b);
    } else if (identity.isEmpty()) {
      all.add(record);
    } else if (record.path("kind").asText().equals("resolved")) {
      latest.remove(identity);
    } else {
      latest.put(identity, record);
    }
  }

  /** The records that would bring an empty reader to this content at one epoch. */
  public List<JsonNode> asChanges(long epoch) {
    if (!Streams.isView(stream)) {
      return rows();
    }
    return copies.entrySet().stream()
        .<JsonNode>map(
            row ->
                Json.MAPPER
                    .createObjectNode()
                    .put("epoch", epoch)
                    .put("diff", row.getValue())
                    .set("row", row.getKey()))
        .toList();
  }

  /** A view's row is given once for each copy. */
  public List<JsonNode> rows() {
    List<JsonNode> rows = new ArrayList<>(all);
    rows.addAll(latest.values());
    copies.forEach((row, count) -> rows.addAll(Collections.nCopies(Math.toIntExact(count), row)));
    return rows;
  }
}
