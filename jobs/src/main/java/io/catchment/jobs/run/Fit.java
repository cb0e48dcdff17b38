package io.catchment.jobs.run;

import io.catchment.jobs.flow.Manifest;
import io.catchment.jobs.input.Halt;
import io.catchment.schemas.pipeline.Mistake;
import java.util.Optional;

/**
 * Whether saved state, a pipeline and an output belong together, as far as that can be told before
 * the job runs. The job itself makes sure of the output's last records.
 */
final class Fit {
  private Fit() {}

  /** Not even a rebuild may replace such state, since its output may be of a newer kind too. */
  static void checkVersion(String state, Manifest saved) {
    if (saved.format() > Manifest.FORMAT) {
      throw new Mistake(
          "%s has format %d, which needs a newer Catchment: this one reads formats up to %d. Run the version that wrote it, or a later one."
              .formatted(state, saved.format(), Manifest.FORMAT));
    } else if (saved.format() < Manifest.OLDEST_FORMAT) {
      throw new Mistake(
          "%s has format %d, which no release has written. Remove it, and run with --rebuild."
              .formatted(state, saved.format()));
    }
  }

  /**
   * @param state for people: which state it is
   * @param committed an epoch that the output had reached for certain
   */
  static void check(String state, Manifest saved, long epoch, long committed, Job job) {
    checkVersion(state, saved);
    Optional<String> misfit = saved.misfit(job.plan());
    if (misfit.isPresent()) {
      throw new Mistake(
          "%s does not fit the pipeline: %s. %s".formatted(state, misfit.get(), Manifest.ADVICE));
    }
    long published = job.outlet().lastEpoch();
    if (published > epoch || published < committed) {
      throw new Mistake(
          "the output (%s) is at epoch %d and %s at epoch %d, so they do not belong together. %s"
              .formatted(job.outlet().location(), published, state, epoch, Halt.REBUILD));
    }
  }
}
