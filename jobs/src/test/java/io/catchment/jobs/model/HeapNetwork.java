package io.catchment.jobs.model;

import io.catchment.jobs.expr.Evaluator;
import io.catchment.jobs.expr.Projection;
import io.catchment.schemas.plan.Network;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.ColumnType;
import io.catchment.state.batch.Batch;
import io.catchment.state.batch.Change;
import io.catchment.state.relevance.Distances;
import io.catchment.state.relevance.Meeting;
import io.catchment.state.relevance.Router;
import io.catchment.state.relevance.Witnesses;
import io.catchment.state.store.Buckets;
import io.catchment.state.store.HeapShelf;
import io.catchment.state.store.Shelf;
import io.catchment.state.store.Store;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The network of a plan's one view, run stage by stage in this thread. */
final class HeapNetwork implements Router.Destinations {
  private final ViewPlan view;
  private final Random random;
  private final Witnesses totals = new Witnesses(null);
  private final List<Meeting> meetings = new ArrayList<>();
  private final List<List<Delta>> inboxes = new ArrayList<>();
  private final List<Delta> witnesses = new ArrayList<>();
  private final Map<Integer, List<Row>> fed = new HashMap<>();
  private final Map<Integer, Map<String, Integer>> found = new HashMap<>();
  private final Distances distances;

  HeapNetwork(Plan plan, Random random) {
    this.view = plan.views().get(0);
    this.random = random;
    for (Network.Meet meet : view.network().meets()) {
      meetings.add(new Meeting(meetings.size(), meet, new Shelves(), totals, this));
      inboxes.add(new ArrayList<>());
    }
    List<Distances.Via> vias = new ArrayList<>();
    for (ViewPlan.Mention mention : view.mentions()) {
      String scope = Distances.scopeOf(plan.pipeline().table(mention.table()));
      vias.add(
          new Distances.Via(
              "v",
              mention.alias(),
              scope,
              Evaluator.testText(mention.hasLevel(), ColumnType.STRING),
              mention.ways(),
              view.highestLevel()));
    }
    distances =
        new Distances(
            new Shelves(),
            vias,
            name -> totals,
            (source, via, from, to) ->
                distances(via).merge(source.reader().text(), to - from, Integer::sum));
  }

  Map<String, Integer> distances(int mention) {
    return found.computeIfAbsent(mention, unused -> new HashMap<>());
  }

  /** Retracts all that each feed had, and inserts all that it has now. */
  void advanceTo(List<ModelTable> tables, History.Moment now) {
    Network network = view.network();
    for (int i = 0; i < network.feeds().size(); i++) {
      Network.Feed feed = network.feeds().get(i);
      var router = new Router(feed.routes(), feed.rows().columns().size(), this);
      fed.getOrDefault(i, List.of()).forEach(row -> router.send(row, 0, -1));
      fed.put(i, rows(feed.rows(), tables, now));
      fed.get(i).forEach(row -> router.send(row, 0, 1));
    }
    for (int stage = 1; stage <= network.stages(); stage++) {
      for (int meet = 0; meet < meetings.size(); meet++) {
        if (network.meets().get(meet).stage() == stage) {
          deliver(inboxes.get(meet), meetings.get(meet)::apply);
          meetings.get(meet).review(totals, Buckets.ALL);
        }
      }
    }
    now.known()
        .forEach(
            source -> witnesses.add(Distances.known((String) source, Distances.ANY_SOURCE_COLUMN)));
    witnesses.add(Distances.known(ModelTable.INPUT, "t2"));
    deliver(witnesses, distances::apply);
    distances.review(name -> totals, Buckets.ALL);
  }

  private void deliver(List<Delta> inbox, BiConsumer<Row, List<Change>> operator) {
    Collections.shuffle(inbox, random);
    var batch = new Batch(1 + random.nextInt(5000));
    for (Delta delta : inbox) {
      batch.add(delta);
      if (batch.isFull()) {
        batch.drain(operator);
      }
    }
    batch.drain(operator);
    inbox.clear();
  }

  private static List<Row> rows(Step.Compute step, List<ModelTable> tables, History.Moment now) {
    Stream<Row> input;
    if (step.input() instanceof Step.Scan scan) {
      ModelTable table =
          tables.stream().filter(t -> t.name().equals(scan.table())).findFirst().orElseThrow();
      List<String> names = IntStream.range(0, 3).mapToObj(table::column).toList();
      input =
          now.rows(table).stream()
              .map(
                  row ->
                      Row.of(
                          scan.columns().stream()
                              .map(c -> row.get(names.indexOf(c.name())))
                              .toArray()));
    } else {
      input = ((Step.Constant) step.input()).rows().stream();
    }
    var projection = new Projection(step);
    return input
        .flatMap(
            row ->
                projection.select(row)
                    ? Stream.of(projection.outputs(0, projection.width()))
                    : Stream.empty())
        .toList();
  }

  @Override
  public void toMeet(int meet, Delta delta) {
    inboxes.get(meet).add(delta);
  }

  @Override
  public void toTotal(Delta delta) {
    totals.add(delta.side(), delta.row().reader().smallInteger(), delta.weight());
  }

  @Override
  public void toSource(Delta delta) {
    witnesses.add(delta);
  }

  private static final class Shelves implements Store {
    private final Map<List<Row>, Shelf> shelves = new HashMap<>();
    private final Shelf values = new HeapShelf(new HashMap<>());

    @Override
    public Row get(Row key) {
      return values.get(key);
    }

    @Override
    public void put(Row key, Row value) {
      values.put(key, value);
    }

    @Override
    public void remove(Row key) {
      values.remove(key);
    }

    @Override
    public Shelf shelf(Row key, Row name) {
      return shelves.computeIfAbsent(List.of(key, name), unused -> new HeapShelf(new HashMap<>()));
    }
  }
}
