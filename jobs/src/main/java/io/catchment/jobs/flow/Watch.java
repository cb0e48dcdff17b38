package io.catchment.jobs.flow;

import java.util.List;

/**
 * How a job tells the program that embeds it what it is doing, without waiting for Flink's
 * heartbeats. Called from the job's threads. A job on a cluster has none.
 */
public interface Watch {
  /** The job has started, or started again, from these totals. */
  default void started(Totals totals) {}

  /** Every input has handed over all that it held when the run began. */
  default void caughtUp() {}

  /** A checkpoint is complete, and its output is being committed. */
  default void committed(Progress progress) {}

  default void warn(String warning) {}

  /**
   * The job as of one checkpoint.
   *
   * @param epoch the last that was closed with a record
   */
  record Progress(long epoch, Totals totals, List<String> loading) {}
}
