package io.catchment.jobs.plan;

import io.catchment.jobs.expr.Evaluator;
import io.catchment.jobs.sql.SqlReader;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Pipeline;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.TablePlan;
import io.catchment.schemas.plan.ViewPlan;
import java.util.ArrayList;
import java.util.List;

/** Turns a pipeline into a plan, or says what is wrong with its SQL. */
public final class Planner {
  private final Pipeline pipeline;
  private final SqlReader sql;
  private final Scans scans;
  private final Promises promises;
  private final List<String> warnings = new ArrayList<>();

  private Planner(Pipeline pipeline) {
    this.pipeline = pipeline;
    this.sql = new SqlReader(pipeline.tables());
    this.scans = new Scans(pipeline);
    this.promises = new Promises(pipeline, sql);
  }

  public static Plan plan(Pipeline pipeline) {
    return new Planner(pipeline).plan();
  }

  private Plan plan() {
    List<ViewPlan> views =
        pipeline.views().stream()
            .map(
                view ->
                    new ViewPlanner(view, sql.query(view.sql()), promises, scans)
                        .plan(warnings::add)
                        .mapSteps(scans::note))
            .toList();
    FeaturePlanner featurePlanner = new FeaturePlanner(pipeline, sql, promises, scans);
    List<FeaturePlan> features =
        pipeline.features().stream()
            .map(feature -> featurePlanner.plan(feature).mapSteps(scans::note))
            .toList();
    List<TablePlan> tables =
        pipeline.tables().stream().filter(table -> !table.isStatic()).map(this::table).toList();
    return new Plan(
        pipeline,
        inputsToOpen(),
        tables,
        views.stream().map(view -> view.mapSteps(scans::narrow)).toList(),
        features.stream().map(feature -> feature.mapSteps(scans::narrow)).toList(),
        List.copyOf(warnings));
  }

  private TablePlan table(Table table) {
    List<Expr> needed = scans.needs(table.name());
    if (!needed.isEmpty() && pipeline.inputsOf(table.name()).isEmpty()) {
      throw table.place().mistake("no input feeds it. Add it to the \"tables\" of an input.");
    }
    List<TablePlan.Rule> rules = needed.isEmpty() ? List.of() : promises.rules(table, scans);
    rules.forEach(rule -> scans.note(rule.test()));
    return new TablePlan(
        table,
        scans.columns(table),
        needed,
        rules.stream().map(r -> new TablePlan.Rule(scans.narrow(r.test()), r.broken())).toList());
  }

  private List<Input> inputsToOpen() {
    List<Input> needed = pipeline.inputs().stream().filter(this::isNeeded).toList();
    pipeline.inputs().stream()
        .filter(input -> !needed.contains(input))
        .forEach(
            input ->
                warnings.add(
                    input
                        .place()
                        .say("it is not opened, since it cannot change any view or feature.")));
    return needed;
  }

  private boolean isNeeded(Input input) {
    for (Input.Feed feed : input.feeds()) {
      boolean named =
          pipeline.table(feed.table()).sourceColumn() == null && input.fixedSource().isPresent();
      for (Expr need : scans.needs(feed.table())) {
        if (named ? Evaluator.test(need).test(input.source()) : !need.equals(Expr.Literal.FALSE)) {
          return true;
        }
      }
    }
    return false;
  }
}
