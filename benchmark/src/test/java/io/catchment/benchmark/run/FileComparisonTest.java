package io.catchment.benchmark.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.benchmark.events.WideRows;
import io.catchment.benchmark.peer.DuckDbDifferences;
import io.catchment.jobs.cli.Cli;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileComparisonTest {
  @Test
  void bothListTheSameDifferences(@TempDir Path store) throws Exception {
    Path files = WideRows.writeOnce(5000, store);
    StringWriter expected = new StringWriter();
    DuckDbDifferences.write(files, new PrintWriter(expected));
    assertThat(expected.toString()).contains("(only in A)", "(only in B)", "\nc");

    String master = files.resolve("master.csv").toString();
    String copy = files.resolve("copy.csv").toString();
    assertThat(Cli.run(Map.of(), "compare", master, copy, "--key=id", "--format=csv").out().lines())
        .containsExactlyInAnyOrderElementsOf(expected.toString().lines().toList());
  }
}
