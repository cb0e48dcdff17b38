package io.catchment.jobs.runtime.savepoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.json.Json;
import io.catchment.jobs.testing.CaseFile;
import io.catchment.jobs.testing.Workspace;
import io.catchment.schemas.plan.Plan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Which state fits a plan, and which must be rebuilt though nobody has edited the pipeline. */
class ManifestTest {
  @TempDir Path folder;
  private String pipeline;
  private Manifest released;

  @BeforeEach
  void readWhatTheReleaseSaved() throws IOException {
    pipeline = IOUtils.toString(getClass().getResource("unaffected.yaml"), UTF_8);
    released =
        Manifest.parse(Json.parse(IOUtils.toByteArray(getClass().getResource("unaffected.json"))));
  }

  private Plan plan(String text) {
    return new Workspace(folder, text).plan();
  }

  @Test
  void everydayViewsOfFormat3GoOnUntouched() {
    assertThat(released.misfit(plan(pipeline))).isEmpty();
  }

  @TestFactory
  Stream<DynamicTest> viewsWhoseMeaningHasChanged() throws IOException {
    return CaseFile.tests(
        getClass(),
        "revised.txt",
        (query, reason) -> {
          Plan plan = plan(pipeline + "  revised:\n    sql: >-\n      SELECT " + query);
          assertThat(new Manifest(3, Manifest.of(plan).parts()).outdated(plan))
              .singleElement()
              .asString()
              .contains("view \"revised\" uses", reason);
          assertThat(Manifest.of(plan).outdated(plan)).isEmpty();
        });
  }

  @Test
  void aUuidThatMayHaveComeInUpperCaseMustBeReadAgain() {
    Plan plan =
        plan(pipeline.replaceAll("\\{type: postgres.*}}", "{type: changelog, path: changes}}"));

    assertThat(new Manifest(3, Manifest.of(plan).parts()).outdated(plan))
        .singleElement()
        .asString()
        .contains("the UUID \"uu\"", "STRING");
  }

  @Test
  void aTypeIsPartOfTheStateAsFarAsItHasAMeaning() {
    Manifest saved = Manifest.of(plan(pipeline));

    assertThat(saved.misfit(plan(pipeline.replace("VARCHAR(9)", "TEXT")))).isEmpty();
    assertThat(saved.misfit(plan(pipeline.replace("uu: UUID", "uu: TEXT"))))
        .contains("a column's type in table \"t\" is gone");
  }

  @Test
  void aViewIsStoredAlikeWhetherOrNotAnotherReadsItsUnroundedNumbers() {
    Manifest saved = Manifest.of(plan(pipeline + "  reader: {sql: SELECT q * 1000 AS n FROM v1}"));

    assertThat(saved.misfit(plan(pipeline))).isEmpty();
  }
}
