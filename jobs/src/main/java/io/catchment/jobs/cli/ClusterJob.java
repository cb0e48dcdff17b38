package io.catchment.jobs.cli;

import io.catchment.jobs.config.PipelineFile;
import io.catchment.jobs.flow.FlinkSettings;
import io.catchment.jobs.plan.Planner;
import io.catchment.jobs.run.Job;
import io.catchment.schemas.pipeline.Mistake;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The entry point of {@code flink run catchment-job.jar PIPELINE}. */
public final class ClusterJob {
  private ClusterJob() {}

  public static void main(String[] args) throws Exception {
    try {
      if (args.length != 1) {
        throw new Mistake("give one argument: flink run catchment-job.jar PIPELINE");
      }
      submit(new Job(Planner.plan(PipelineFile.read(Path.of(args[0]), System.getenv()))));
    } catch (Mistake mistake) {
      // Flink's client prints the trace, in which a user has nothing to find.
      mistake.setStackTrace(new StackTraceElement[0]);
      throw mistake;
    }
  }

  private static void submit(Job job) throws Exception {
    StreamExecutionEnvironment flink =
        StreamExecutionEnvironment.getExecutionEnvironment(
            FlinkSettings.of(job.plan().pipeline(), Map.of()));
    boolean resuming =
        flink.getConfiguration().getOptional(StateRecoveryOptions.SAVEPOINT_PATH).isPresent();
    job.check(resuming).forEach(warning -> System.err.println("warning: " + warning));
    if (!resuming) {
      job.checkOutputIsNew(
          "Restore the savepoint or checkpoint that wrote them with --fromSavepoint, or use a new output.");
    }
    job.build(flink, false);
    flink.execute();
  }
}
