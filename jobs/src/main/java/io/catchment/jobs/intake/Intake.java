package io.catchment.jobs.intake;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Channel;
import io.catchment.jobs.input.Problem;
import io.catchment.jobs.intake.Envelope.Op;
import io.catchment.jobs.intake.Routes.Route;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.PhysicalTable;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.plan.TablePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.BadValue;
import io.catchment.state.mirror.RowEvent;
import io.catchment.state.mirror.RowEvent.Role;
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
    void counted(
        Table table, @Nullable String source, long changes, boolean dropped, long lastChange);

    /** Said of each source at least once in a run. */
    void seen(Table table, String source);

    void warn(String warning);

    /**
     * What to report if the mirror comes to lack rows of an origin, which it knows only by the
     * first field of its shards. Said at least once in a run, in the epoch of such an event or
     * before.
     */
    default void mayLackRows(Row origin, ProblemReport report) {}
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
    for (TablePlan plan : plans) {
      tables.add(
          plan.table().isBag()
              ? new BagIntake(input, plan, names, listener)
              : new KeyedIntake(input, plan, names, listener));
    }
    this.input = input;
    this.listener = listener;
    this.envelope = Envelope.of(input.events().format(), names);
    this.routes = new Routes(input, tables);
  }

  public void accept(Arrival.Event event) {
    byte[] value = event.value();
    if (value == null) {
      // With a new key, it follows a delete that has handed the row over.
      removeByKey(event.channel(), event.newKey() == null ? event.key() : null, Role.TOMBSTONE);
      return;
    }
    Op op;
    List<Route> found;
    try {
      op = envelope.parse(value);
      if (op == Op.NONE) {
        return;
      }
      found = routes.of(event.channel(), envelope.physicalTable());
    } catch (BadValue e) {
      String payload = Rejection.payloadOf(value, 0, value.length);
      reject(event.channel().position(event.offset()), e.reason(), payload);
      removeByKey(event.channel(), event.key(), Role.CHANGE);
      return;
    }
    do {
      for (Route route : found) {
        route.table().accept(op, envelope, event, route.origin());
      }
    } while (!found.isEmpty() && envelope.next());
  }

  public void accept(Arrival.Unreadable event) {
    reject(event.channel().position(event.offset()), event.reason(), null);
    removeByKey(event.channel(), event.key(), Role.CHANGE);
  }

  public void accept(Arrival.Resync resync) {
    for (Route route : routes.of(resync.channel(), resync.table())) {
      if (resync.ends()) {
        route.table().endResync(route.origin());
      } else {
        route.table().beginResync(route.origin());
      }
    }
  }

  /** One report for each table that the problem concerns, or else one that names no table. */
  public List<ProblemReport> reports(Problem problem) {
    PhysicalTable physical = problem.table();
    Channel channel = problem.channel();
    if (physical == null) {
      return List.of(report(problem, channel.name(), null, sourceOfAll()));
    }
    String origin = Origin.label(input, physical, channel);
    List<ProblemReport> reports = new ArrayList<>();
    for (TableIntake fed : routes.fedBy(physical)) {
      String source = Origin.sourceIfNamed(input, fed.table(), physical, channel);
      reports.add(report(problem, origin, fed.table().name(), source));
    }
    return reports.isEmpty() ? List.of(report(problem, origin, null, null)) : reports;
  }

  private ProblemReport report(
      Problem problem, String origin, @Nullable String table, @Nullable String source) {
    String kind = ProblemReport.nameOf(problem.kind());
    return new ProblemReport(
        input.name(), origin, table, kind, source, problem.detail(), problem.remedy());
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

  /** The one source of all that the input carries, if it has one. */
  private @Nullable String sourceOfAll() {
    boolean named = tables.stream().allMatch(fed -> fed.table().sourceColumn() == null);
    return named ? input.fixedSource().orElse(null) : null;
  }

  /** Removes the row that a Kafka record's key names, if it is certain in which origin. */
  private void removeByKey(Channel channel, byte @Nullable [] key, Role role) {
    if (key == null) {
      return;
    }
    List<Route> readable =
        routes.ofTombstone(channel).stream()
            .filter(r -> r.table().canRead(key, r.origin()))
            .toList();
    if (readable.stream().map(route -> route.origin().name()).distinct().count() == 1) {
      readable.forEach(route -> route.table().removeByKey(key, route.origin(), role));
    }
  }

  private void reject(String position, String reason, @Nullable String payload) {
    listener.rejected(
        new Rejection(input.name(), position, reason, payload, null, null, null).encode());
  }
}
