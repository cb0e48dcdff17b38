package io.catchment.jobs.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.testing.CaseFile;
import io.catchment.jobs.testing.Workspace;
import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Table;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFileTest {
  @TempDir Path folder;

  private String read(String csv, Charset charset) throws IOException {
    var workspace =
        new Workspace(
            folder,
            """
            name: p
            tables:
              t: {columns: {id: INT}, key: id}
              s: {columns: {city: STRING, rate: "DECIMAL(8,3)"}, key: city, static: s.csv}
            inputs: {feed: {type: changelog, path: changes}}
            """);
    Files.writeString(workspace.path("s.csv"), csv, charset);
    try {
      Table table = workspace.plan().pipeline().table("s");
      return table.contents().stream()
          .map(row -> row.reader().texts(table.columns()).values())
          .toList()
          .toString();
    } catch (Mistake e) {
      return e.getMessage();
    }
  }

  @TestFactory
  Stream<DynamicTest> forms() throws IOException {
    return CaseFile.tests(
        CsvFileTest.class,
        "csv.txt",
        (csv, expected) ->
            assertThat(read(csv.translateEscapes(), UTF_8)).as(csv).contains(expected));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
  void encodings(String charset) throws IOException {
    assertThat(read("city,rate\nKöln,1\n", Charset.forName(charset))).isEqualTo("[[Köln, 1.000]]");
  }
}
