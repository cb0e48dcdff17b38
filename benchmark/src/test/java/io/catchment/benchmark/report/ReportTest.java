package io.catchment.benchmark.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @TempDir Path folder;

  @Test
  void fillsThePageWithMediansAndVerdicts() throws Exception {
    Path page = Files.copy(Path.of("../docs/performance.md"), folder.resolve("page.md"));
    Results results =
        read(
            line("chain", "catchment", 10, "a"),
            line("chain", "catchment", 90, "a"),
            line("chain", "catchment", 20, "a"),
            line("chain", "flink-sql", 70, "a"),
            line("hot-key", "catchment", 40, "a"));

    Report.publish(results, page);
    String once = Files.readString(page);
    Report.publish(results, page);

    assertThat(Files.readString(page))
        .isEqualTo(once)
        .contains("| `chain`: speed over Flink SQL's | 3.50 | at least 3 | yes |")
        .contains("| `hot-key`: speed over that of `chain` | 0.50 | at least 0.75 | **no** |")
        .contains("| `chain`, Catchment | 3 | 6,000,000 | 20 | 1 | 300,000 | 2 |");
    var chart =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(folder.resolve("charts/speed.svg").toFile());
    assertThat(chart.getDocumentElement().getTextContent()).contains("hot-key", "300", "85.7");
  }

  @Test
  void refusesChecksumsThatDiffer() {
    assertThatThrownBy(
            () -> read(line("chain", "catchment", 1, "a"), line("chain", "flink-sql", 1, "b")))
        .hasMessageContaining("the checksums differ");
  }

  @Test
  void refusesRunsOfDifferentSizes() throws IOException {
    Path page = Files.copy(Path.of("../docs/performance.md"), folder.resolve("page.md"));
    Results results =
        read(
            line("chain", "catchment", 1, "a"),
            line("chain", "flink-sql", 1, "b").replace("6000000", "1000"));

    assertThatThrownBy(() -> Report.publish(results, page))
        .hasMessageContaining("the runs of chain differ in size");
  }

  @Test
  void namesTheLineThatIsNoResult() {
    assertThatThrownBy(() -> read(line("chain", "catchment", 1, "a"), "", "{\"workload\":"))
        .hasMessageContaining("results:3: this is not a result");
  }

  private Results read(String... lines) throws IOException {
    return Results.read(Files.write(folder.resolve("results"), List.of(lines)));
  }

  private static String line(String workload, String contender, int seconds, String checksum) {
    return """
        {"workload":"%1$s","contender":"%2$s","changes":6000000,"seconds":%3$d,"cpu_seconds":1,\
        "state_bytes":2097152,"checksum":"%4$s","answer":"%1$s-6000000"}"""
        .formatted(workload, contender, seconds, checksum);
  }
}
