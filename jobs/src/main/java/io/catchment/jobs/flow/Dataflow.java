package io.catchment.jobs.flow;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Inlet;
import io.catchment.jobs.output.Publication;
import io.catchment.jobs.wire.DeltaCodec;
import io.catchment.jobs.wire.RowFormat;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.plan.Streams;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.state.mirror.RowEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Wires a plan into Flink: the inputs, mirrors, reports and sink that all views and features share.
 * The names given to operators are their UIDs, and so a stored format.
 */
public final class Dataflow {
  private final StreamExecutionEnvironment flink;
  private final Plan plan;
  private final Launch launch;
  private final List<SingleOutputStreamOperator<Signal>> intakes = new ArrayList<>();
  private @Nullable SingleOutputStreamOperator<Signal> registry;
  private final Map<String, SingleOutputStreamOperator<Delta>> mirrors = new HashMap<>();
  private final List<DataStream<Delta>> rejected = new ArrayList<>();
  private final List<DataStream<Delta>> sources = new ArrayList<>();
  private final List<DataStream<Signal>> signals = new ArrayList<>();
  private final List<DataStream<Signal>> laterSignals = new ArrayList<>();
  private final List<DataStream<Publication>> publications = new ArrayList<>();

  private Dataflow(StreamExecutionEnvironment flink, Plan plan, Launch launch) {
    this.flink = flink;
    this.plan = plan;
    this.launch = launch;
  }

  public static void build(
      StreamExecutionEnvironment flink,
      Plan plan,
      Function<Input, Inlet> inlets,
      Sink<Publication> sink,
      Launch launch) {
    Dataflow flow = new Dataflow(flink, plan, launch);
    for (Input input : plan.inputs()) {
      Inlet inlet = inlets.apply(input);
      int parallelism = inlet.isParallel() ? flink.getParallelism() : 1;
      inlet
          .sources()
          .forEach(
              (server, source) ->
                  flow.input(
                      inlet.asRead(input), server, source, parallelism, inlet.sendsVersions()));
    }
    if (plan.inputs().isEmpty()) {
      flow.barriersOnly();
    }
    flow.registry();
    Function<Step.Shared, DataStream<Delta>> views = ViewFlow.build(flow, plan);
    plan.features().forEach(feature -> new FeatureFlow(flow, plan, feature, views).build());
    flow.reports();
    union(flow.publications).sinkTo(sink).name("output").uid("output");
  }

  static String uid(Input input) {
    return "input/" + input.name();
  }

  private void input(
      Input input, String server, Source<Arrival, ?, ?> source, int parallelism, boolean versions) {
    String name = uid(input) + (server.isEmpty() ? "" : "@" + server);
    SingleOutputStreamOperator<Arrival> arrivals =
        flink
            .fromSource(source, WatermarkStrategy.noWatermarks(), name, Arrival.TYPE)
            .uid(name)
            .setParallelism(parallelism);
    if (versions) {
      arrivals = CompareOperator.after(arrivals, input, plan.tablesOf(input));
      signals.add(arrivals.getSideOutput(Side.SIGNALS));
      rejected.add(arrivals.getSideOutput(Side.REJECTED));
    }
    SingleOutputStreamOperator<Signal> intake =
        arrivals
            .transform("intake", Signal.TYPE, new IntakeOperator(plan, input, launch))
            .uid(name + "/intake")
            .setParallelism(parallelism);
    intakes.add(intake);
    signals.add(intake);
    rejected.add(intake.getSideOutput(Side.REJECTED));
    sources.add(intake.getSideOutput(Side.SOURCES));
  }

  /** Barriers start at a source, so there must be one even if no input is worth opening. */
  private void barriersOnly() {
    Input any = plan.pipeline().inputs().get(0);
    Input none = new Input("", any.connector(), List.of(), "", false, false, any.place());
    input(
        none,
        "",
        new DataGeneratorSource<>(
            n -> new Arrival.CaughtUp(),
            Long.MAX_VALUE,
            RateLimiterStrategy.perCheckpoint(1),
            Arrival.TYPE),
        1,
        false);
  }

  /** Inputs that watch files or poll have no need of it. */
  private void registry() {
    if (plan.inputs().stream()
        .anyMatch(input -> input.hasProducer() || !input.connector().hosts().isEmpty())) {
      registry =
          fromIntakes(Side.NOTES)
              .global()
              .transform(RegistryOperator.UID, Signal.TYPE, new RegistryOperator(plan))
              .uid(RegistryOperator.UID)
              .setParallelism(1);
      signals.add(registry);
    }
  }

  /** The rows that a step reads, if it is a scan or a constant. */
  DataStream<Delta> rows(Step step, String name) {
    if (step instanceof Step.Constant constant) {
      return named(
              name + "/rows",
              intakes.get(0).getSideOutput(Side.LOADS),
              new ConstantOperator(constant.rows()))
          .setParallelism(1);
    }
    return mirrors.computeIfAbsent(((Step.Scan) step).table(), this::mirror);
  }

  private SingleOutputStreamOperator<Delta> mirror(String table) {
    List<DataStream<RowEvent>> events = new ArrayList<>(List.of(fromIntakes(Side.table(table))));
    if (registry != null) {
      events.add(registry.getSideOutput(Side.table(table)));
    }
    SingleOutputStreamOperator<Delta> mirror =
        named(
            "mirror/" + table,
            union(events).keyBy(RowEvent::shard, RowFormat.TYPE),
            new MirrorOperator(plan.table(table)));
    rejected.add(mirror.getSideOutput(Side.REJECTED));
    signals.add(mirror.getSideOutput(Side.SIGNALS));
    if (plan.pipeline().inputsOf(table).stream().anyMatch(input -> input.events().isOrdered())) {
      sources.add(mirror.getSideOutput(Side.SOURCES));
    }
    return mirror;
  }

  /** What is known of the rows that a scan lacks because they were rejected. */
  DataStream<Delta> unreadableRows(Step.Scan scan) {
    return mirrors.computeIfAbsent(scan.table(), this::mirror).getSideOutput(Side.UNREADABLE);
  }

  /** All that the inputs say, and the mirrors that are wired so far. */
  DataStream<Signal> inputSignals() {
    return union(signals);
  }

  /** Adds what the operator finds to the {@link FeatureProblems}. */
  void findings(SingleOutputStreamOperator<?> operator) {
    laterSignals.add(operator.getSideOutput(Side.SIGNALS));
  }

  /** Runs the operator of a step on the step's input, and reports the rows on which it fails. */
  SingleOutputStreamOperator<Delta> compute(
      String name, DataStream<Delta> input, Step.Compute step, ComputeOperator operator) {
    SingleOutputStreamOperator<Delta> computed = named(name, input, operator);
    if (Stream.concat(step.conditions().stream(), step.outputs().stream())
        .anyMatch(Expr::canFail)) {
      rejections(computed);
    }
    return computed;
  }

  /** Adds what the operator rejects to the stream {@code rejected}. */
  void rejections(SingleOutputStreamOperator<?> operator) {
    rejected.add(operator.getSideOutput(Side.REJECTED));
  }

  /** Adds to the totals in the stream {@code sources}. */
  void count(DataStream<Delta> totals) {
    sources.add(totals);
  }

  SingleOutputStreamOperator<Publication> publish(
      String what, List<DataStream<Delta>> deltas, Publisher publisher) {
    return publishAs("publish/" + what, deltas, fromIntakes(Side.LOADS), publisher);
  }

  SingleOutputStreamOperator<Publication> publishAs(
      String name, List<DataStream<Delta>> deltas, DataStream<Signal> heard, Publisher publisher) {
    publisher.launch = launch;
    SingleOutputStreamOperator<Publication> records =
        byKey(deltas)
            .connect(heard.broadcast())
            .transform(name, Publication.TYPE, publisher)
            .uid(name);
    publications.add(records.forward());
    laterSignals.add(records.getSideOutput(Side.SIGNALS));
    return records;
  }

  private void reports() {
    publish(Streams.SOURCES, sources, new SourcesPublisher(plan));
    publish(Streams.REJECTED, rejected, new RejectedPublisher(plan));
    String name = EpochsOperator.UID;
    // One subtask of the sink writes them all, and so commits them in order.
    publications.add(
        union(Stream.concat(signals.stream(), laterSignals.stream()).toList())
            .transform(name, Publication.TYPE, new EpochsOperator(plan, launch))
            .uid(name)
            .setParallelism(1)
            .global());
  }

  <T> DataStream<T> fromIntakes(OutputTag<T> side) {
    return union(
        intakes.stream().<DataStream<T>>map(intake -> intake.getSideOutput(side)).toList());
  }

  static <T> SingleOutputStreamOperator<Delta> named(
      String name, DataStream<T> input, OneInputStreamOperator<T, Delta> operator) {
    return input.transform(name, DeltaCodec.TYPE, operator).uid(name);
  }

  static KeyedStream<Delta, Row> byKey(List<DataStream<Delta>> deltas) {
    return union(deltas).keyBy(Delta::key, RowFormat.TYPE);
  }

  @SuppressWarnings("unchecked") // Flink's union takes generic varargs
  static <T> DataStream<T> union(List<DataStream<T>> streams) {
    return streams.stream().reduce((all, next) -> all.union(next)).orElseThrow();
  }
}
