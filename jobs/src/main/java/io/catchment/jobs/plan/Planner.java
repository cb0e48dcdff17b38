package io.catchment.jobs.plan;

import io.catchment.jobs.expr.Evaluator;
import io.catchment.jobs.sql.SqlReader;
import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Pipeline;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.pipeline.View;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.FeaturePlan.HolderPlan;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.TablePlan;
import io.catchment.schemas.plan.ViewPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns a pipeline into a plan, or says what is wrong with its SQL. */
public final class Planner {
  private final Pipeline pipeline;
  private final SqlReader sql;
  private final Scans scans;
  private final Map<String, List<Expr>> needs = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();

  private Planner(Pipeline pipeline) {
    this.pipeline = pipeline;
    this.sql = new SqlReader(pipeline.tables());
    this.scans = new Scans(pipeline);
  }

  public static Plan plan(Pipeline pipeline) {
    return new Planner(pipeline).plan();
  }

  private Plan plan() {
    List<ViewPlan> views = pipeline.views().stream().map(this::view).toList();
    List<FeaturePlan> features = pipeline.features().stream().map(this::feature).toList();
    List<TablePlan> tables = pipeline.tables().stream().map(this::table).toList();
    return new Plan(
        pipeline,
        inputsToOpen(),
        tables,
        views.stream()
            .map(
                v ->
                    new ViewPlan(
                        v.name(), v.columns(), scans.narrow(v.result()), v.mentions(), v.place()))
            .toList(),
        features.stream().map(this::narrow).toList(),
        List.copyOf(warnings));
  }

  private ViewPlan view(View view) {
    ViewPlan plan = ViewPlanner.plan(view, sql.query(view.sql()), scans, warnings);
    scans.note(plan.result());
    plan.mentions().forEach(mention -> need(mention.table(), mention.hasLevel()));
    return plan;
  }

  private FeaturePlan feature(Feature feature) {
    FeaturePlanner planner = new FeaturePlanner(pipeline, sql, scans);
    FeaturePlan plan = planner.plan(feature);
    for (HolderPlan holder : plan.holders()) {
      scans.note(holder.rows());
      need(holder.holder().table(), planner.needs(holder.holder()));
    }
    return plan;
  }

  private FeaturePlan narrow(FeaturePlan plan) {
    List<HolderPlan> holders =
        plan.holders().stream()
            .map(h -> new HolderPlan(h.holder(), scans.narrow(h.rows()), h.key()))
            .toList();
    return new FeaturePlan(plan.feature(), holders, plan.valueType());
  }

  private void need(String table, Expr sources) {
    needs.computeIfAbsent(table, unused -> new ArrayList<>()).add(sources);
  }

  private TablePlan table(Table table) {
    if (needs.containsKey(table.name()) && pipeline.inputsOf(table.name()).isEmpty()) {
      throw table.place().mistake("no input feeds it. Add it to the \"tables\" of an input.");
    }
    List<Expr> needed = needs.getOrDefault(table.name(), List.of()).stream().distinct().toList();
    return new TablePlan(table, scans.columns(table), needed);
  }

  /** Flink needs one source even if nothing can come of it. */
  private List<Input> inputsToOpen() {
    List<Input> needed = pipeline.inputs().stream().filter(this::isNeeded).toList();
    if (needed.isEmpty()) {
      return pipeline.inputs();
    }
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
      for (Expr need : needs.getOrDefault(feed.table(), List.of())) {
        if (named ? Evaluator.test(need).test(input.source()) : !need.equals(Expr.Literal.FALSE)) {
          return true;
        }
      }
    }
    return false;
  }
}
