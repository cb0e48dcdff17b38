package io.catchment.jobs.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.catchment.jobs.cli.Cli;
import io.catchment.jobs.plan.Planner;
import io.catchment.jobs.testing.CaseFile;
import io.catchment.jobs.testing.Workspace;
import io.catchment.schemas.pipeline.Pipeline;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineFileTest {
  private static final String PIPELINE =
      """
      name: shop
      tables:
        items: {columns: {id: INT, name: STRING}, key: [id]}
      inputs:
        feed: {type: changelog, path: changes}
      """;

  @TempDir Path folder;

  /** A case replaces {@code old -> new}, or adds a sixth line. */
  @TestFactory
  Stream<DynamicTest> mistakes() throws IOException {
    return CaseFile.tests(
        PipelineFileTest.class,
        "mistakes.txt",
        (edit, message) -> {
          String[] parts = edit.split(" -> ", 2);
          String text = parts.length == 2 ? PIPELINE.replace(parts[0], parts[1]) : PIPELINE + edit;
          new Workspace(folder, text).cli("check").refuses("pipeline.yaml:" + message);
        });
  }

  @Test
  void readsTheEnvironmentAsValuesNotAsYaml() {
    String text =
        PIPELINE + "sources: ['${A}', '${B:-plain}', '$${C}', no]\nepoch: ${EPOCH:-1.5s}\n";

    Pipeline pipeline = new Workspace(folder, text).set("A", "x], name: [$1").plan().pipeline();

    assertThat(pipeline.sources()).containsExactly("x], name: [$1", "plain", "${C}", "no");
    assertThat(pipeline.epoch()).isEqualTo(Duration.ofMillis(1500));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM"})
  void readsFilesAsEditorsSaveThem(String charset) throws IOException {
    var workspace = new Workspace(folder, "");
    String mark = charset.equals("UTF-8") ? "\ufeff" : "";
    Files.writeString(
        workspace.file(),
        mark + (PIPELINE + "sources: [Köln]\n").replace("\n", "\r\n"),
        Charset.forName(charset));

    assertThat(workspace.plan().pipeline().sources()).containsExactly("Köln");
  }

  @Test
  void guessesNoEncoding() throws IOException {
    var workspace = new Workspace(folder, "");
    Files.writeString(
        workspace.file(), PIPELINE + "sources: [Łódź]\n", Charset.forName("windows-1250"));

    workspace.cli("check").refuses("Save it as UTF-8");
  }

  @Test
  void quotesNoLineOfBrokenYaml() {
    Cli result =
        new Workspace(folder, PIPELINE + "  db: {password: hunter2 : x: [}\n").cli("check");

    result.refuses("pipeline.yaml:6", "not valid YAML");
    assertThat(result.err()).doesNotContain("hunter2");
  }

  @Test
  void theJsonSchemaTakesEveryExampleAndFindsATypo() throws IOException {
    var schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(Pipeline.class.getResourceAsStream("pipeline.schema.json"));
    try (Stream<Path> files = Files.walk(Path.of("../examples"))) {
      List<Path> examples = files.filter(file -> file.toString().endsWith(".yaml")).toList();
      assertThat(examples).isNotEmpty();
      for (Path example : examples) {
        assertThat(schema.validate(Files.readString(example), InputFormat.YAML))
            .as("%s", example)
            .isEmpty();
        assertThat(Planner.plan(PipelineFile.read(example, Map.of("PGPASSWORD", "x"))).warnings())
            .isEmpty();
      }
    }
    assertThat(schema.validate(PIPELINE.replace("path", "paht"), InputFormat.YAML)).isNotEmpty();
  }
}
