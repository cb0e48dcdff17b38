package io.catchment.jobs.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.flow.Dataflow;
import io.catchment.jobs.flow.Launch;
import io.catchment.jobs.flow.Savepoint;
import io.catchment.jobs.input.Inlet;
import io.catchment.jobs.input.Outage;
import io.catchment.jobs.input.changelog.ChangelogInlet;
import io.catchment.jobs.input.file.FileInlet;
import io.catchment.jobs.input.jdbc.JdbcInlet;
import io.catchment.jobs.input.kafka.KafkaInlet;
import io.catchment.jobs.input.mysql.MySqlInlet;
import io.catchment.jobs.input.postgres.PostgresInlet;
import io.catchment.jobs.intake.ProblemReport;
import io.catchment.jobs.intake.ServerCensus;
import io.catchment.jobs.output.Content;
import io.catchment.jobs.output.Outlet;
import io.catchment.jobs.output.WholeEpochs;
import io.catchment.schemas.pipeline.ChangelogConnector;
import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.FileConnector;
import io.catchment.schemas.pipeline.Host;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.JdbcConnector;
import io.catchment.schemas.pipeline.KafkaConnector;
import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.MySqlConnector;
import io.catchment.schemas.pipeline.PostgresConnector;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.Streams;
import io.catchment.schemas.rows.Row;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A plan together with its inputs and its output. */
public record Job(Plan plan, Outlet outlet) {
  public Job(Plan plan) {
    this(plan, Outlet.of(plan));
  }

  /**
   * Connects to each input and to the output, changing nothing. Gives the warnings.
   *
   * @throws Outage if the server of an input is down
   */
  public List<String> check(boolean resuming) {
    return check(resuming, resuming, Job::refuse);
  }

  /** For a state that has never run: refuses an input that holds something of another state. */
  public void checkUnclaimed() {
    plan.inputs().forEach(input -> inlet(input).checkUnclaimed());
  }

  /** Both checks, for a run. It starts though a server is down, so that is only a warning. */
  public List<String> checkForRun(boolean resuming, boolean neverRan) {
    Set<String> outages = new LinkedHashSet<>();
    Consumer<Outage> note = outage -> outages.add(String.valueOf(outage.getMessage()));
    List<String> warnings = check(resuming, resuming, note);
    if (neverRan) {
      plan.inputs().forEach(input -> attempt(inlet(input)::checkUnclaimed, note));
    }
    warnings.addAll(outages);
    return warnings;
  }

  /** As for a first run, but an earlier one may have left slots behind. */
  public List<String> checkForRebuild(boolean hasNoState) {
    if (hasNoState && outlet.lastEpoch() == 0) { // nothing shows that there was an earlier one
      checkUnclaimed();
    }
    return check(false, true, Job::refuse);
  }

  private List<String> check(boolean resuming, boolean ranBefore, Consumer<Outage> outages) {
    List<String> warnings = new ArrayList<>(plan.warnings());
    outlet.check();
    for (Input input : plan.inputs()) {
      attempt(() -> warnings.addAll(inlet(input).check(resuming)), outages);
    }
    for (Input input : plan.pipeline().inputs()) {
      if (ranBefore
          && !plan.inputs().contains(input)
          && inlet(input) instanceof PostgresInlet unopened) {
        warnings.addAll(unopened.abandonedSlots());
      }
    }
    return warnings;
  }

  private static void attempt(Runnable check, Consumer<Outage> outages) {
    try {
      check.run();
    } catch (Outage outage) {
      outages.accept(outage);
    }
  }

  private static void refuse(Outage outage) {
    throw outage;
  }

  /**
   * Does what must be done once before the job goes on from saved state, and gives how it starts.
   */
  Launch takeOver(Savepoint saved, Launch launch, Consumer<String> warnings) throws IOException {
    Map<String, List<Row>> servers = new HashMap<>();
    for (Input input : plan.inputs()) {
      for (Host host : saved.manifest().retiredHosts(input)) {
        inlet(input).release(host).forEach(warnings);
      }
      if (!saved.manifest().isCurrent()) {
        servers.put(input.name(), census(input, saved).tables());
      }
    }
    return launch.inheriting(servers);
  }

  ServerCensus census(Input input, Savepoint saved) throws IOException {
    ServerCensus census = new ServerCensus(input);
    if (input.hasProducer() && input.events().format().isDebezium()) {
      inlet(input).replay(saved.positions(input), census);
    }
    return census;
  }

  /** Keeps other runs away from the output until the result is closed, or this process ends. */
  public Closeable claimOutput() {
    outlet.check();
    return outlet.custody().claim();
  }

  /**
   * Refuses to start without state on an output that has records, all of which would be repeated.
   */
  void checkOutputIsNew(String advice) {
    LongAccumulator published = new LongAccumulator(Math::max, outlet.lastEpoch());
    if (published.get() == 0) {
      outlet.custody().scan(plan.streams(), 0, (stream, epoch) -> published.accumulate(epoch));
    }
    if (published.get() > 0) {
      throw new Mistake(
          "the output (%s) has epochs up to %d, but there is no state to go on from. %s If it is lost, run with --rebuild to read the inputs again and publish only the difference."
              .formatted(outlet.location(), published.get(), advice));
    }
  }

  /** What stands in a stream of the output, as of the last whole epoch. */
  public List<JsonNode> read(String stream) throws InterruptedException {
    try (WholeEpochs epochs = new WholeEpochs(outlet, stream)) {
      Content content = new Content(stream);
      content.catchUp(epochs);
      return content.rows();
    }
  }

  /** The records of the problems that are open, oldest first. */
  public List<JsonNode> problems() throws InterruptedException {
    return read(Streams.PROBLEMS).stream()
        .sorted(
            Comparator.comparing((JsonNode record) -> Instant.parse(record.path("since").asText()))
                .thenComparing(record -> ProblemReport.of(record).describe()))
        .toList();
  }

  public void build(StreamExecutionEnvironment flink, boolean once) {
    build(flink, Launch.local(once));
  }

  void build(StreamExecutionEnvironment flink, Launch launch) {
    Dataflow.build(flink, plan, this::inlet, outlet.open(), launch);
  }

  /** The tables on which a feature's expected values rest. */
  private Set<String> suppliers() {
    Set<String> tables = new HashSet<>();
    for (FeaturePlan feature : plan.features()) {
      tables.addAll(feature.decisionTables());
      feature.holders().stream()
          .filter(holder -> holder.holder().role() == Feature.Role.SUPPLIER)
          .forEach(holder -> tables.addAll(holder.tables()));
    }
    return tables;
  }

  public Inlet inlet(Input input) {
    if (input.connector() instanceof PostgresConnector server) {
      return new PostgresInlet(input, server, plan.tablesOf(input));
    } else if (input.connector() instanceof MySqlConnector mysql) {
      return new MySqlInlet(input, mysql, plan.tablesOf(input));
    } else if (input.connector() instanceof KafkaConnector kafka) {
      return new KafkaInlet(input, kafka, plan.pipeline().name());
    } else if (input.connector() instanceof FileConnector files) {
      return new FileInlet(input, files, plan.tablesOf(input), suppliers());
    } else if (input.connector() instanceof JdbcConnector server) {
      return new JdbcInlet(input, server, plan.tablesOf(input), plan.pipeline().name());
    }
    return new ChangelogInlet(input, (ChangelogConnector) input.connector());
  }
}
