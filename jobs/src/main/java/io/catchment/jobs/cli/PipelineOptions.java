package io.catchment.jobs.cli;

import io.catchment.jobs.run.Job;
import io.catchment.jobs.run.StateFolder;
import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.Streams;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The pipeline file, and where its state and output are. */
final class PipelineOptions {
  @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.")
  Path file;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Where the state is kept. Default: .catchment/<name> beside the pipeline file.")
  @Nullable Path state;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Use this folder in place of the pipeline's output.")
  @Nullable Path out;

  Job job(Terminal terminal) {
    return new Job(terminal.plan(file, out));
  }

  StateFolder state(Job job) {
    return state == null ? StateFolder.beside(file, job.plan().pipeline()) : new StateFolder(state);
  }

  /** The stream's own name. A view may be named without {@code view.}. */
  static String stream(Plan plan, String name) {
    return Names.find(name, plan.streams())
        .or(() -> Names.find(Streams.view(name), plan.streams()))
        .orElseThrow(
            () ->
                new Mistake(
                    "there is no stream \"" + name + "\". " + Names.suggest(name, plan.streams())));
  }
}
