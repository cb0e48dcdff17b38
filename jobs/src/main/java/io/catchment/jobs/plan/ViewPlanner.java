package io.catchment.jobs.plan;

import io.catchment.jobs.sql.Query;
import io.catchment.schemas.pipeline.View;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Plans one view. */
final class ViewPlanner {
  private ViewPlanner() {}

  static ViewPlan plan(View view, Query query, Scans scans, List<String> warnings) {
    if (view.relevance() > 0 && query.mentions().size() > 1) {
      throw view.place()
          .unavailable(
              "working out a join's levels above 0 (the default is \"relevance: all\")",
              "Give the view \"relevance: 0\".");
    }
    Variables variables = new Variables(query);
    Constraints constraints = new Constraints(variables, scans);
    if (constraints.isContradictory()) {
      warnings.add(
          view.place().say("its conditions contradict each other, so it can never hold a row."));
    }
    List<Expr> outputs = new ArrayList<>(query.outputs().stream().map(variables::rename).toList());
    List<Column> columns = new ArrayList<>(query.columns());
    List<Integer> carried = new ArrayList<>();
    List<ViewPlan.Mention> mentions = new ArrayList<>();
    for (Query.Mention mention : query.mentions()) {
      int variable = constraints.sourceOf(mention);
      ColumnType type = mention.source().type();
      // A source is carried through the joins only if the query does not settle it.
      Optional<Expr.Literal> constant = constraints.constant(variable);
      if (constant.isEmpty() && !carried.contains(variable)) {
        carried.add(variable);
        outputs.add(new Expr.Ref(variable, type));
        columns.add(variables.column(variable));
      }
      Expr source =
          constant.isPresent() ? constant.get() : new Expr.Ref(carried.indexOf(variable), type);
      mentions.add(
          new ViewPlan.Mention(
              mention.alias(),
              mention.table().name(),
              source,
              constraints.hasLevel(mention),
              constraints.decides(mention)));
    }
    return new ViewPlan(
        view.name(),
        query.columns(),
        JoinOrder.plan(variables, scans, outputs, columns),
        mentions,
        view.place());
  }
}
