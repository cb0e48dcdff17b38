package io.catchment.benchmark.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catchment.jobs.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A fault run proves nothing unless its audit refuses wrong output. */
class AuditTest {
  private static final Story STORY = new Story(1);

  private final Audit audit = new Audit("job", STORY);
  private final Map<String, List<ObjectNode>> epoch = trueEpoch();

  /** The records that take an empty output to a prefix of the story. */
  private static Map<String, List<ObjectNode>> trueEpoch() {
    var truth = new Recomputation(STORY);
    truth.advanceTo(new Prefix(200, List.of(30, 40)));
    Map<String, List<ObjectNode>> streams = new HashMap<>();
    Audit.STREAMS.forEach(stream -> streams.put(stream, new ArrayList<>()));

    truth
        .views()
        .forEach(
            (view, rows) -> {
              for (String row : Set.copyOf(rows)) {
                ObjectNode record =
                    fields("diff", String.valueOf(Collections.frequency(rows, row)));
                streams
                    .get(view)
                    .add(
                        record.set(
                            "row",
                            fields(view.equals("view.offsets") ? "part number" : "a b c d", row)));
              }
            });
    for (String level : truth.levels()) {
      streams
          .get("relevance")
          .add(fields("view via source level derivations", "big_orders " + level));
    }
    streams.get("sources").add(fields("table changes", "contacts 70"));
    return streams;
  }

  private static ObjectNode fields(String names, String line) {
    ObjectNode record = Json.MAPPER.createObjectNode();
    String[] values = line.split(" ", -1);
    for (int i = 0; i < values.length; i++) {
      record.put(names.split(" ", -1)[i], values[i]);
    }
    return record;
  }

  private void publish(Runnable afterCounting) {
    ObjectNode mark = Json.MAPPER.createObjectNode().put("epoch", 1);
    epoch.forEach(
        (stream, records) -> mark.withObjectProperty("counts").put(stream, records.size()));
    afterCounting.run();
    epoch.forEach(
        (stream, all) -> all.forEach(record -> audit.add(stream, record.put("epoch", 1))));
    audit.add(Audit.EPOCHS, mark);
    audit.checkWholeEpochs();
  }

  private void assertRefused(String words) {
    assertThatThrownBy(() -> publish(() -> {})).hasMessageContaining(words);
  }

  @Test
  void acceptsATruePrefixAndMissesItsMessages() {
    publish(() -> {});
    assertThat(audit.reached()).isEqualTo(new Prefix(200, List.of(30, 40)));
    assertThat(audit.unclosed()).isEmpty();
    assertThat(audit.wrongMessages()).isNotEmpty().allMatch(line -> line.startsWith("too few"));
  }

  @Test
  void refusesALostRow() {
    epoch.get("view.big_orders").remove(0);
    assertRefused("too few of");
  }

  @Test
  void refusesTheRowOfATenantThatHasLeft() {
    epoch.get("view.notes").add(fields("diff", "1").set("row", fields("a b c", "tenant_a 0 0")));
    assertRefused("the tenants' notes");
  }

  @Test
  void refusesAWrongLevel() {
    epoch.get("relevance").get(0).put("level", 3);
    assertRefused("relevance at epoch 1");
  }

  @Test
  void refusesAnEventThatWasReadTwice() {
    epoch.get("sources").get(0).put("changes", 71);
    assertRefused("the count of Kafka's events");
  }

  @Test
  void refusesARecordThatWasWrittenTwice() {
    List<ObjectNode> totals = epoch.get("view.totals");
    assertThatThrownBy(() -> publish(() -> totals.add(totals.get(0))))
        .hasMessageContaining("records of view.totals");
  }

  @Test
  void waitsForARecordThatWasAnnounced() {
    publish(() -> epoch.get("view.totals").remove(0));
    assertThat(audit.epochsChecked()).isZero();
    assertThat(audit.unclosed()).isNotEmpty();
  }
}
