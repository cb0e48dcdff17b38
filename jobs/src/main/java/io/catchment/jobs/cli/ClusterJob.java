package io.catchment.jobs.cli;

import io.catchment.jobs.config.PipelineFile;
import io.catchment.jobs.discovery.Discovery;
import io.catchment.jobs.flow.FlinkSettings;
import io.catchment.jobs.plan.Planner;
import io.catchment.jobs.run.Job;
import io.catchment.jobs.run.StateFolder;
import io.catchment.schemas.pipeline.Mistake;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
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
      submit(Path.of(args[0]));
    } catch (Mistake mistake) {
      // Flink's client prints the trace, in which a user has nothing to find.
      mistake.setStackTrace(new StackTraceElement[0]);
      throw mistake;
    }
  }

  private static void submit(Path file) throws Exception {
    boolean restoring = isResuming(StreamExecutionEnvironment.getExecutionEnvironment());
    var discovery =
        new Discovery(name -> Optional.of(columns(file, name)).filter(kept -> restoring));
    Job job = new Job(Planner.plan(PipelineFile.read(file, System.getenv(), discovery)));
    discovery.checkUse(job.plan());
    StreamExecutionEnvironment flink =
        StreamExecutionEnvironment.getExecutionEnvironment(
            FlinkSettings.of(job.plan().pipeline(), Map.of()));
    boolean resuming = isResuming(flink);
    job.check(resuming).forEach(warning -> System.err.println("warning: " + warning));
    if (!resuming) {
      job.checkOutputIsNew(
          "Restore the savepoint or checkpoint that wrote them with --fromSavepoint, or use a new output.");
      discovery.save(columns(file, job.plan().pipeline().name()));
    }
    job.build(flink, false);
    flink.execute();
  }

  private static boolean isResuming(StreamExecutionEnvironment flink) {
    return flink.getConfiguration().getOptional(StateRecoveryOptions.SAVEPOINT_PATH).isPresent();
  }

  /** The client cannot read a savepoint, so it keeps the columns that it read from databases. */
  private static Path columns(Path file, String pipeline) {
    return StateFolder.beside(file, pipeline).root().resolve("cluster-columns.json");
  }
}
