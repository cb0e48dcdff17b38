package io.catchment.jobs.input.postgres;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Inlet;
import io.catchment.schemas.pipeline.Connector;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.plan.TablePlan;
import java.util.List;
import org.apache.flink.api.connector.source.Source;

/** A PostgreSQL database as an input. */
public final class PostgresInlet implements Inlet {
  private final Selection selection;

  /**
   * @param tables the tables that the input feeds
   */
  public PostgresInlet(Input input, Connector.Postgres server, List<TablePlan> tables) {
    selection = new Selection(input, server, tables);
  }

  @Override
  public List<String> check(boolean resuming) {
    return new Preflight(selection).run(resuming);
  }

  @Override
  public Source<Arrival, ?, ?> source() {
    return new PostgresSource(selection);
  }

  /** A database has one log, and it must follow the snapshot of every table. */
  @Override
  public boolean isParallel() {
    return false;
  }
}
