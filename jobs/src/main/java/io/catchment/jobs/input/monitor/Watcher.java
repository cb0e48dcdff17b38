package io.catchment.jobs.input.monitor;

import io.catchment.schemas.rows.Row;
import java.io.Serializable;
import java.sql.SQLException;

/** Looks at an input again and again, on a thread of its own, where it may block. */
public interface Watcher extends AutoCloseable {
  /** Makes a watcher that goes on from a {@link #position}, which is empty at first. */
  interface Factory extends Serializable {
    Watcher resume(Row position);
  }

  /**
   * Adds what is new. A {@link Mistake} stops the job; any other failure restarts it.
   *
   * @return whether all that the input held when this run began has now been found
   */
  boolean look(Findings findings) throws Exception;

  /** What must be remembered once all findings so far are in the job's state. */
  Row position();

  /** Waits until it is time for the next look. */
  void pause() throws Exception;

  /** Hears, on another thread, that a checkpoint with this position has completed. */
  default void saved(Row position) {}

  @Override
  default void close() throws SQLException {}
}
