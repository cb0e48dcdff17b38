package io.catchment.jobs.flow;

import io.catchment.jobs.flow.ComputeOperator.Owner;
import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Inlet;
import io.catchment.jobs.output.Publication;
import io.catchment.jobs.wire.DeltaCodec;
import io.catchment.jobs.wire.RowFormat;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.plan.Streams;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.state.mirror.RowEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.OutputTag;

/** Wires a plan into Flink. The names given to operators are their UIDs, and so a stored format. */
public final class Dataflow {
  private final StreamExecutionEnvironment flink;
  private final Plan plan;
  private final Map<String, SingleOutputStreamOperator<Signal>> intakes = new LinkedHashMap<>();
  private final Map<String, DataStream<Delta>> mirrors = new HashMap<>();
  private final List<DataStream<Delta>> rejected = new ArrayList<>();
  private final List<DataStream<Delta>> relevance = new ArrayList<>();
  private final List<DataStream<Signal>> signals = new ArrayList<>();
  private final List<DataStream<Publication>> publications = new ArrayList<>();

  private Dataflow(StreamExecutionEnvironment flink, Plan plan) {
    this.flink = flink;
    this.plan = plan;
  }

  /** If {@code once}, the job will be stopped as soon as its inputs have caught up. */
  public static void build(
      StreamExecutionEnvironment flink,
      Plan plan,
      Function<Input, Inlet> inlets,
      Sink<Publication> sink,
      boolean once) {
    Dataflow flow = new Dataflow(flink, plan);
    plan.inputs().forEach(input -> flow.input(input, inlets.apply(input)));
    flow.views();
    plan.features().forEach(feature -> flow.feature(feature, once));
    flow.reports();
    union(flow.publications).sinkTo(sink).name("output").uid("output");
  }

  private void input(Input input, Inlet inlet) {
    int parallelism = inlet.isParallel() ? flink.getParallelism() : 1;
    String name = "input/" + input.name();
    SingleOutputStreamOperator<Signal> intake =
        flink
            .fromSource(inlet.source(), WatermarkStrategy.noWatermarks(), name, Arrival.TYPE)
            .uid(name)
            .setParallelism(parallelism)
            .transform("intake", Signal.TYPE, new IntakeOperator(input, plan.tablesOf(input)))
            .uid(name + "/intake")
            .setParallelism(parallelism);
    intakes.put(input.name(), intake);
    signals.add(intake);
    rejected.add(intake.getSideOutput(Side.REJECTED));
    relevance.add(intake.getSideOutput(Side.RELEVANCE));
  }

  private DataStream<Delta> mirror(String table) {
    return mirrors.computeIfAbsent(
        table,
        unused -> {
          String name = "mirror/" + table;
          SingleOutputStreamOperator<Delta> mirror =
              fromIntakes(Side.table(table))
                  .keyBy(RowEvent::shard, RowFormat.TYPE)
                  .transform(name, DeltaCodec.TYPE, new MirrorOperator(plan.table(table)))
                  .uid(name);
          rejected.add(mirror.getSideOutput(Side.REJECTED));
          return mirror;
        });
  }

  private void views() {
    List<DataStream<Delta>> results = new ArrayList<>();
    int vias = 0;
    for (ViewPlan view : plan.views()) {
      ComputeOperator last = new ResultOperator(view, results.size(), vias);
      SingleOutputStreamOperator<Delta> result =
          compute(view.result(), last, new Owner("view", view.name()), "result");
      results.add(result);
      relevance.add(result.getSideOutput(Side.RELEVANCE));
      vias += view.mentions().size();
    }
    if (!results.isEmpty()) {
      publish("views", results, new ViewsPublisher(plan));
    }
  }

  private SingleOutputStreamOperator<Delta> compute(
      Step.Compute step, ComputeOperator operator, Owner owner, String part) {
    DataStream<Delta> input =
        step.input() instanceof Step.Join join
            ? join(join, owner)
            : mirror(((Step.Scan) step.input()).table());
    SingleOutputStreamOperator<Delta> computed =
        input.transform(owner.path(part), DeltaCodec.TYPE, operator).uid(owner.path(part));
    if (Stream.concat(step.conditions().stream(), step.outputs().stream())
        .anyMatch(Expr::canFail)) {
      rejected.add(computed.getSideOutput(Side.REJECTED));
    }
    return computed;
  }

  private DataStream<Delta> join(Step.Join join, Owner owner) {
    String stage = "join/" + join.stage();
    List<DataStream<Delta>> sides = new ArrayList<>();
    for (Step.Compute side : join.sides()) {
      int index = sides.size();
      sides.add(
          compute(
              side,
              new ComputeOperator(side, owner, index, join.keyWidth()),
              owner,
              stage + "/side/" + index));
    }
    return byKey(sides)
        .transform(owner.path(stage), DeltaCodec.TYPE, new JoinOperator(sides.size()))
        .uid(owner.path(stage));
  }

  private void feature(FeaturePlan feature, boolean once) {
    Owner owner = new Owner("feature", feature.name());
    List<DataStream<Delta>> holders = new ArrayList<>();
    for (FeaturePlan.HolderPlan holder : feature.holders()) {
      holders.add(
          compute(
              holder.rows(),
              new HolderOperator(feature, holders.size()),
              owner,
              "holder/" + holders.size()));
    }
    add(
        byKey(holders)
            .connect(fromIntakes(Side.LOADS).broadcast())
            .transform(
                owner.path("akdb"), Publication.TYPE, new IncoherencePublisher(plan, feature, once))
            .uid(owner.path("akdb")));
  }

  private void reports() {
    publish(Streams.RELEVANCE, relevance, new RelevancePublisher(plan));
    publish(Streams.SOURCES, List.of(fromIntakes(Side.SOURCES)), new SourcesPublisher(plan));
    publish(Streams.REJECTED, rejected, new RejectedPublisher(plan));
    String name = "publish/" + Streams.EPOCHS;
    // One subtask of the sink writes them all, and so commits them in order.
    publications.add(
        union(signals)
            .transform(name, Publication.TYPE, new EpochsOperator(plan))
            .uid(name)
            .setParallelism(1)
            .global());
  }

  private void publish(String what, List<DataStream<Delta>> deltas, Publisher.OfDeltas publisher) {
    add(
        byKey(deltas)
            .transform("publish/" + what, Publication.TYPE, publisher)
            .uid("publish/" + what));
  }

  private void add(SingleOutputStreamOperator<Publication> publisher) {
    publications.add(publisher.forward());
    signals.add(publisher.getSideOutput(Side.SIGNALS));
  }

  private <T> DataStream<T> fromIntakes(OutputTag<T> side) {
    return union(
        intakes.values().stream()
            .<DataStream<T>>map(intake -> intake.getSideOutput(side))
            .toList());
  }

  private static KeyedStream<Delta, Row> byKey(List<DataStream<Delta>> deltas) {
    return union(deltas).keyBy(Delta::key, RowFormat.TYPE);
  }

  @SuppressWarnings("unchecked") // Flink's union takes generic varargs
  private static <T> DataStream<T> union(List<DataStream<T>> streams) {
    return streams.stream().reduce((all, next) -> all.union(next)).orElseThrow();
  }
}
