package io.catchment.benchmark.report;

import static java.util.Objects.requireNonNull;

import io.catchment.benchmark.report.Results.Runs;
import io.catchment.benchmark.run.Catchment;
import io.catchment.benchmark.run.Churn;
import io.catchment.benchmark.run.Delay;
import io.catchment.benchmark.run.FileComparison;
import io.catchment.benchmark.run.StartUp;
import io.catchment.benchmark.workload.Workload;
import io.catchment.benchmark.workload.Workloads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.ToDoubleFunction;

/** The tables of medians, and how they stand against the targets. */
final class Targets {
  private static final Workloads CATALOG = new Workloads(Workloads.FULL_SIZE);

  private final Results results;

  Targets(Results results) {
    this.results = results;
  }

  private record Target(String measure, Optional<Double> value, String bound, DoublePredicate met) {
    static Target atLeast(double least, String measure, Optional<Double> value) {
      return new Target(measure, value, "at least " + MarkdownTable.number(least), v -> v >= least);
    }

    static Target atMost(double most, String measure, Optional<Double> value) {
      return new Target(measure, value, "at most " + MarkdownTable.number(most), v -> v <= most);
    }
  }

  MarkdownTable verdicts() {
    List<Target> targets = new ArrayList<>();
    for (String name : List.of("selective", "papers", "chain", "aggregate", "coherence")) {
      targets.add(
          Target.atLeast(
              name.equals("selective") ? 5 : 3,
              "`" + name + "`: speed over Flink SQL's",
              ratio(results.ours(name), results.peer(name), Runs::speed)));
    }
    targets.add(speedKept(0.75, "hot-key", "chain"));
    targets.add(speedKept(0.5, "selective-all", "selective"));
    targets.add(speedKept(0.5, "papers-all", "papers"));
    targets.add(
        Target.atMost(
            3,
            "`self-join-all`: time over that of `self-join-0`",
            ratio(results.ours("self-join-all"), results.ours("self-join-0"), Runs::seconds)));
    targets.add(
        Target.atMost(
            3,
            "`columns-20`: time over that of `columns-1`",
            ratio(results.ours("columns-20"), results.ours("columns-1"), Runs::seconds)));
    targets.add(speedKept(0.5, "growth-10x", "growth-1x"));
    targets.add(
        Target.atMost(
            1,
            "state over Flink SQL's, on the workload where that is highest",
            CATALOG.main().stream()
                .flatMap(
                    w ->
                        ratio(results.ours(w.name()), results.peer(w.name()), Runs::stateMegabytes)
                            .stream())
                .max(Comparator.naturalOrder())));
    targets.add(
        Target.atMost(
            3,
            "`delay`: 99th percentile, in epochs",
            results.ours(Delay.NAME).map(runs -> runs.median("p99_epochs"))));
    targets.add(
        Target.atMost(5, "`start-up`: seconds", results.ours(StartUp.NAME).map(Runs::seconds)));

    MarkdownTable table = new MarkdownTable("measure", "median", "target", "met");
    for (Target target : targets) {
      target
          .value()
          .ifPresent(
              v ->
                  table.add(
                      target.measure(),
                      v,
                      target.bound(),
                      target.met().test(v) ? "yes" : "**no**"));
    }
    return table;
  }

  private Target speedKept(double least, String workload, String base) {
    return Target.atLeast(
        least,
        "`" + workload + "`: speed over that of `" + base + "`",
        ratio(results.ours(workload), results.ours(base), Runs::speed));
  }

  private static Optional<Double> ratio(
      Optional<Runs> over, Optional<Runs> under, ToDoubleFunction<Runs> figure) {
    return over.flatMap(a -> under.map(b -> figure.applyAsDouble(a) / figure.applyAsDouble(b)));
  }

  MarkdownTable compare() {
    MarkdownTable table =
        new MarkdownTable("contender", "passes", "rows read", "differences", "seconds");
    for (String contender : List.of(Catchment.NAME, FileComparison.PEER)) {
      results
          .of(FileComparison.NAME, contender)
          .ifPresent(
              runs ->
                  table.add(
                      contender,
                      runs.passes().size(),
                      runs.median("changes"),
                      runs.median("rows"),
                      runs.seconds()));
    }
    return table;
  }

  Chart chart() {
    Chart chart = new Chart("Thousands of changes a second", List.of("Catchment", "Flink SQL"));
    for (Workload workload : CATALOG.main()) {
      String name = workload.name();
      results.ours(name).ifPresent(runs -> chart.add(name, 0, runs.speed() / 1000));
      results.peer(name).ifPresent(runs -> chart.add(name, 1, runs.speed() / 1000));
    }
    return chart;
  }

  MarkdownTable against() {
    MarkdownTable table = runsTable();
    for (Workload workload : CATALOG.main()) {
      String name = "`" + workload.name() + "`";
      results.ours(workload.name()).ifPresent(runs -> add(table, name + ", Catchment", runs));
      results.peer(workload.name()).ifPresent(runs -> add(table, name + ", Flink SQL", runs));
    }
    return table;
  }

  MarkdownTable runs(String group) {
    MarkdownTable table = runsTable();
    for (Workload workload : requireNonNull(CATALOG.groups().get(group))) {
      results
          .ours(workload.name())
          .ifPresent(runs -> add(table, "`" + workload.name() + "`", runs));
    }
    return table;
  }

  private static MarkdownTable runsTable() {
    return new MarkdownTable(
        "workload",
        "passes",
        "changes",
        "seconds",
        "CPU seconds",
        "changes a second",
        "state, MiB");
  }

  private static void add(MarkdownTable table, String name, Runs runs) {
    table.add(
        name,
        runs.passes().size(),
        runs.median("changes"),
        runs.seconds(),
        runs.cpuSeconds(),
        runs.speed(),
        runs.stateMegabytes());
  }

  MarkdownTable tenants() {
    MarkdownTable table =
        new MarkdownTable(
            "tenants",
            "passes",
            "first load, seconds",
            "new tenant, seconds",
            "longest delay, epochs",
            "idle, cores");
    for (String name : List.of(Churn.FEW_TENANTS, Churn.MANY_TENANTS)) {
      results
          .ours(name)
          .ifPresent(
              runs ->
                  table.add(
                      runs.median("changes"),
                      runs.passes().size(),
                      runs.seconds(),
                      runs.median("new_tenant_seconds"),
                      runs.median("longest_delay_epochs"),
                      runs.median("idle_cores")));
    }
    return table;
  }

  MarkdownTable resync() {
    MarkdownTable table = new MarkdownTable("rows", "passes", "seconds", "longest delay, epochs");
    results
        .ours(Churn.RESYNC)
        .ifPresent(
            runs ->
                table.add(
                    runs.median("changes"),
                    runs.passes().size(),
                    runs.seconds(),
                    runs.median("longest_delay_epochs")));
    return table;
  }

  MarkdownTable delay() {
    MarkdownTable table =
        new MarkdownTable(
            "passes",
            "peak, rows a second",
            "load, rows a second",
            "median, epochs",
            "99th percentile, epochs");
    results
        .ours(Delay.NAME)
        .ifPresent(
            runs ->
                table.add(
                    runs.passes().size(),
                    runs.median("peak_per_second"),
                    runs.median("load_per_second"),
                    runs.median("p50_epochs"),
                    runs.median("p99_epochs")));
    return table;
  }
}
