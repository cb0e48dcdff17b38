package io.catchment.jobs.coherence;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.testing.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the example's README. */
class DividedApartmentTest {
  private static final Path EXAMPLE = Path.of("../examples/divided-apartment");

  @TempDir Path folder;
  private Workspace cadastre;

  @Test
  void tellsItsStory() throws IOException {
    cadastre = new Workspace(folder, Files.readString(EXAMPLE.resolve("pipeline.yaml")));
    File changes = cadastre.path("changes").toFile();
    FileUtils.copyDirectory(EXAMPLE.resolve("changes").toFile(), changes);
    cadastre.once(1).succeeds();
    assertThat(cadastre.show("incoherence")).isEmpty();

    assertThat(step("2-divided.jsonl", "ministry"))
        .containsExactly(
            "Main St. 1|14a apartments missing",
            "Main St. 1|14a local_tax missing",
            "Main St. 1|14b apartments missing",
            "Main St. 1|14b local_tax missing");

    assertThat(step("3-numbered.jsonl", "town"))
        .containsExactly("Main St. 1|14 properties mismatch", "Main St. 1|25 properties mismatch");
    assertThat(cadastre.cli("show", "incoherence").succeeds().out())
        .containsPattern("Z +apartment_number +Main St. 1\\|25 +properties +ministry +deed=502")
        .contains("change \"14b\" to \"25\"");

    assertThat(step("4-corrected.jsonl", "ministry")).isEmpty();
    assertThat(cadastre.show("entities", "entity", "status", "value", "row_count"))
        .containsExactly("Main St. 1|14 agreed 14 3", "Main St. 1|25 agreed 25 3");
    assertThat(cadastre.cli("show", "incoherence", "--summary", "--format", "csv").succeeds().out())
        .matches(
            """
            source,holder,changes,received,open,resolved,median_seconds,longest_seconds
            ministry,,5,2,0,2,[\\d.]+,[\\d.]+
            town,,8,0,0,0,,
            ,apartments,0,2,0,2,[\\d.]+,[\\d.]+
            ,local_tax,0,2,0,2,[\\d.]+,[\\d.]+
            """);
    cadastre.cli("show", "entities", "--summary").refuses("sums up the stream incoherence");
  }

  private List<String> step(String file, String input) throws IOException {
    Files.copy(EXAMPLE.resolve("story/" + file), cadastre.path("changes/" + input + "/" + file));
    cadastre.once(1).succeeds();
    return cadastre.show("incoherence", "entity", "holder", "kind");
  }
}
