package io.catchment.jobs.run;

import io.catchment.jobs.flow.Launch;
import io.catchment.jobs.flow.Savepoint;
import io.catchment.jobs.input.Positions;
import io.catchment.jobs.output.Audit;
import io.catchment.jobs.output.Outlet;
import io.catchment.jobs.output.ViewRows;
import io.catchment.schemas.pipeline.ChangelogConnector;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.TablePlan;
import io.catchment.schemas.plan.ViewPlan;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.RecoveryClaimMode;

/**
 * A rebuild that nothing stands in the way of. It is an ordinary job that starts from an empty
 * savepoint above every epoch so far, and holds its output back until its inputs are loaded.
 *
 * @param after the highest epoch that the output or the old state has used
 * @param recounted see {@link Launch#recounted}
 */
public record Rebuild(long after, List<String> recounted) {
  /**
   * Throws, and changes nothing, if an input or the output has lost some of its history or a view
   * has changed its form. The caller has claimed the output.
   *
   * @param old the state that is replaced, unless it is lost or damaged
   */
  static Rebuild prepare(Job job, Optional<Savepoint> old) throws Exception {
    Audit audit = check(job, old);
    if (job.outlet().custody().abortOpen()) {
      audit = Audit.of(job.plan(), job.outlet());
    }
    return new Rebuild(
        Math.max(audit.highestEpoch(), old.map(Savepoint::epoch).orElse(0L)),
        old.isPresent() ? List.of() : tablesOfChangelogs(job.plan()));
  }

  /** The part of {@link #prepare} that only reads. */
  static Audit check(Job job, Optional<Savepoint> old) throws Exception {
    Plan plan = job.plan();
    Outlet outlet = job.outlet();
    boolean published = outlet.lastEpoch() > 0;
    if (published) {
      plan.views().forEach(view -> checkForm(view, outlet, old));
    }
    Audit audit = Audit.of(plan, outlet);
    // Into an empty output, a rebuild is a first run, and that takes the inputs as they are.
    if (audit.highestEpoch() > 0) {
      for (Input input : plan.inputs()) {
        job.inlet(input)
            .checkHistory(old.isPresent() ? old.get().positions(input) : Positions.UNKNOWN);
      }
    }
    return audit;
  }

  /** Sets the job to start from an empty savepoint in the folder, and gives how it must start. */
  Launch seed(String folder, Configuration settings, Launch launch) throws IOException {
    Savepoint.writeEmpty(folder, after);
    settings.set(StateRecoveryOptions.SAVEPOINT_PATH, folder);
    settings.set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.NO_CLAIM);
    return launch.rebuilding(recounted);
  }

  /** The job checks every record that it reads back; the first tell before any input is touched. */
  private static void checkForm(ViewPlan view, Outlet outlet, Optional<Savepoint> old) {
    if (old.isPresent() && old.get().manifest().hasOtherColumns(view)) {
      throw ViewRows.changed(view, "its columns have");
    }
    try (Outlet.Cursor cursor = outlet.read(view.stream())) {
      ViewRows rows = new ViewRows(view);
      cursor.next().forEach(record -> rows.read(record, (row, diff) -> {}));
    }
    if (!outlet.custody().keepsKey(view)) {
      throw ViewRows.changed(view, "the key of its records has");
    }
  }

  /** With its bookmarks lost, only the number of its changes shows that a changelog has shrunk. */
  private static List<String> tablesOfChangelogs(Plan plan) {
    Predicate<Input> isReadAgain =
        input -> input.connector() instanceof ChangelogConnector && plan.inputs().contains(input);
    return plan.tables().stream()
        .map(TablePlan::name)
        .filter(
            table -> {
              List<Input> inputs = plan.pipeline().inputsOf(table);
              return !inputs.isEmpty() && inputs.stream().allMatch(isReadAgain);
            })
        .toList();
  }
}
