package io.catchment.jobs.intake;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.intake.Routes.Route;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.plan.TablePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.BadValue;
import io.catchment.state.mirror.RowEvent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns one input's events into events for the mirrors. A bad event costs only itself. */
public final class Intake {
  /** Takes what the intake finds. */
  public interface Listener {
    void changed(Table table, RowEvent event);

    /** An encoded {@link Rejection}. */
    void rejected(Row rejection);

    /** The source is null for changes from which none can be read. */
    void counted(Table table, @Nullable String source, long changes, long dropped, long lastChange);

    void warn(String warning);
  }

  private final Input input;
  private final Listener listener;
  private final Envelope envelope;
  private final List<TableIntake> tables = new ArrayList<>();
  private final Routes routes;

  /** Takes the plans of the tables that the input feeds. */
  public Intake(Input input, List<TablePlan> plans, Listener listener) {
    List<String> fields = new ArrayList<>();
    for (TablePlan plan : plans) {
      Input.Feed feed = input.feed(plan.name()).orElseThrow();
      plan.decoded().forEach(column -> fields.add(feed.fieldOf(column.name())));
    }
    FieldNames names = new FieldNames(fields);
    plans.forEach(plan -> tables.add(new TableIntake(input, plan, names, listener)));
    this.input = input;
    this.listener = listener;
    this.envelope = new Envelope(names);
    this.routes = new Routes(input, tables);
  }

  public void accept(Arrival.Event event) {
    byte[] value = event.value();
    if (value == null) {
      tombstone(event);
      return;
    }
    String op;
    List<Route> found;
    try {
      envelope.parse(value);
      op = envelope.op();
      if (op == null) {
        return;
      }
      found = routes.of(event.channel(), envelope.physicalTable());
    } catch (BadValue e) {
      reject(event.channel().position(event.offset()), e.reason(), Rejection.payloadOf(value));
      return;
    }
    for (Route route : found) {
      route.table().accept(op, envelope, event, route.origin());
    }
  }

  public void accept(Arrival.Unreadable event) {
    reject(event.channel().position(event.offset()), event.reason(), null);
  }

  /** Reports the counts since the last flush. */
  public void flush() {
    tables.forEach(TableIntake::flush);
  }

  /** What must be remembered across a restart. Any subtask may be given that of all. */
  public List<Row> snapshot() {
    return routes.snapshot();
  }

  public void restore(Row saved) {
    routes.restore(saved);
  }

  private void tombstone(Arrival.Event event) {
    byte[] key = event.key();
    if (key == null) {
      return;
    }
    List<Route> readable =
        routes.ofTombstone(event.channel()).stream()
            .filter(r -> r.table().canRead(key, r.origin()))
            .toList();
    if (readable.stream().map(route -> route.origin().name()).distinct().count() == 1) {
      readable.forEach(route -> route.table().tombstone(event, route.origin()));
    }
  }

  private void reject(String position, String reason, @Nullable String payload) {
    listener.rejected(
        new Rejection(input.name(), position, reason, payload, null, null, null).encode());
  }
}
