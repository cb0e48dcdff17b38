package io.catchment.jobs.input.postgres;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** The reading of one split. */
interface Reading extends AutoCloseable {
  /** Returns soon, with nothing if no batch is ready. */
  Optional<Batch> next() throws SQLException, InterruptedException;

  boolean isFinished();

  @Override
  void close() throws SQLException, IOException;
}
