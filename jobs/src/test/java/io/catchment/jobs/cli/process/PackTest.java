package io.catchment.jobs.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.config.PipelineFile;
import io.catchment.jobs.config.StaticPaths;
import io.catchment.jobs.testing.Workspace;
import io.catchment.schemas.pipeline.Pipeline;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackTest {
  private static final String PIPELINE =
      """
      name: shops
      sources: {file: "${LISTS}/sources.csv"}
      tables:
        orders: {columns: {id: INT, shop: STRING}, key: id, source: shop}
        regions: {columns: {shop: STRING}, static: ../regions.csv}
        rates: {columns: {rate: INT}, static: {file: rates.txt, format: csv}}
      inputs: {feed: {type: changelog, path: changes}}
      """;

  @TempDir Path folder;

  @Test
  void aPackedPipelineIsTheSameWithoutItsFiles() throws IOException {
    Map<String, String> variables = Map.of("LISTS", folder.resolve("my files/lists").toString());
    Path file =
        new Workspace(folder.resolve("my files/shops"), PIPELINE)
            .write("../lists/sources.csv", "source\nleeds\n")
            .write("../regions.csv", "shop\nlyon\n")
            .write("rates.txt", "rate\n7\n")
            .file();
    Pipeline original = PipelineFile.read(file, variables);
    Path jar = folder.resolve("job.jar");
    new ZipOutputStream(Files.newOutputStream(jar)).close();
    Path driver = Files.writeString(folder.resolve("driver.jar"), "");
    PackedPipeline.addTo(jar, file, StaticPaths.of(file, variables), List.of(driver));
    FileUtils.deleteDirectory(folder.resolve("my files").toFile());

    try (var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()});
        var packed = PackedPipeline.open(loader);
        var entries = new ZipFile(jar.toFile())) {
      assertThat(PipelineFile.read(packed.file(), variables)).isEqualTo(original);
      assertThat(entries.getEntry("lib/driver.jar")).isNotNull();
    }
  }

  @Test
  void refusesATargetThatIsNoJarOrHasNoFolder() {
    var workspace = new Workspace(folder, PIPELINE.replaceAll("(?m)^.*(file:|static:).*\n", ""));
    workspace.cli("pack", "--to", workspace.file().toString()).refuses("ends in .jar");
    workspace.cli("pack", "--to", folder + "/nowhere/shops.jar").refuses("cannot be written");
  }
}
