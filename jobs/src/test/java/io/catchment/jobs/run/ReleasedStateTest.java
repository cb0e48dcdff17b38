package io.catchment.jobs.run;

import static io.catchment.jobs.testing.Workspace.delete;
import static io.catchment.jobs.testing.Workspace.put;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.flow.Manifest;
import io.catchment.jobs.testing.Workspace;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Goes on from the state and output that each released format left. Those files must never be made
 * anew.
 */
class ReleasedStateTest {
  @TempDir Path folder;

  static IntStream formats() {
    return IntStream.rangeClosed(1, Manifest.FORMAT);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void goesOnFromFormat(int format) throws Exception {
    File released = new File("src/test/resources/released/" + format);
    FileUtils.copyDirectory(released, folder.toFile());
    FileUtils.moveDirectory(folder.resolve("output").toFile(), folder.resolve("out").toFile());
    var shop = new Workspace(folder, Files.readString(folder.resolve("pipeline.yaml")));
    assertThat(shop.show("mails")).containsExactly("10,a", "11,old");
    assertThat(shop.show("sources", "source", "table", "deferred")).contains("south orders 1");

    shop.append(
        delete("orders", "{'id':10}"),
        put("accounts", "{'id':2,'email':'b'}"),
        put("accounts", "{'id':9,'email':'y'}"),
        put("customers", "{'id':3,'shop':'south','email':'c'}"));
    shop.write(
        "late/2.jsonl",
        Workspace.json(
            "{'op':'u','after':{'id':1,'price':1},'source':{'lsn':4}}\n{'op':'d','before':{'id':100},'source':{'lsn':200}}\n"));
    shop.write("visits.csv", "customer\n1\n3\n");
    assertThat(
            shop.cli(
                    "run",
                    "--once",
                    "--parallelism",
                    "3",
                    "--state",
                    folder.resolve("state").toString())
                .succeeds()
                .err())
        .contains("8 changes read", "1 messages open");

    assertThat(shop.show("mails")).containsExactly("11,b", "12,c");
    assertThat(shop.show("totals")).containsExactly("99,4950,99,99");
    assertThat(shop.show("visited")).containsExactly("1,1", "3,3", "4,");
    assertThat(shop.show("relevance", "view", "via", "source", "level", "derivations"))
        .filteredOn(record -> record.startsWith("mails "))
        .map(record -> record.substring("mails ".length()))
        .containsExactly(
            "a feed 0 2",
            "c north 0 1",
            "c silent 2 0",
            "c south 0 1",
            "o north 0 1",
            "o silent 2 0",
            "o south 0 1");
    assertThat(shop.show("sources", "source", "table", "changes", "deferred"))
        .contains("south orders 1 0", "feed accounts 6 0");
    assertThat(shop.history("incoherence").lastEntry().getValue())
        .extracting(
            message ->
                Stream.of("entity", "kind", "reason")
                    .map(field -> message.get(field).asText())
                    .collect(joining(" ")))
        .containsExactlyInAnyOrder(
            "2 resolved corrected", "3 resolved superseded", "4 mismatch null");
  }
}
