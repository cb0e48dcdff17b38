package io.catchment.jobs.plan;

import io.catchment.jobs.plan.Atoms.Atom;
import io.catchment.jobs.sql.Conditions;
import io.catchment.jobs.sql.Query;
import io.catchment.schemas.pipeline.View;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Network;
import io.catchment.schemas.plan.Op;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.plan.ViewPlan.Strategy;
import io.catchment.schemas.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Plans one view: its joins, the sources that can matter to it, and their levels. */
final class ViewPlanner {
  private final View view;
  private final Query query;
  private final Scans scans;
  private final Constraints constraints;
  private final List<Query.Mention> mentions;
  private final List<Network.Ways> ways = new ArrayList<>();

  ViewPlanner(View view, Query query, Promises promises, Scans scans) {
    this.view = view;
    this.query = query;
    this.scans = scans;
    this.constraints = new Constraints(promises.bind(query), scans, view.place());
    this.mentions = query.changing();
  }

  ViewPlan plan(Consumer<String> warnings) {
    if (constraints.isContradictory()) {
      warnings.accept(
          view.place()
              .say(
                  "its conditions contradict each other or its tables' constraints, so it can never hold a row."));
    }
    Atoms atoms = new Atoms(constraints);
    NetworkBuilder network = new NetworkBuilder(atom -> atoms.rows(atom, scans));
    Strategy strategy = planLevels(atoms, network);
    List<String> doubts = new ArrayList<>(constraints.doubts());
    if (strategy == Strategy.RELAXED) {
      doubts.add(
          "its joins form cycles among more than "
              + SubsetLevels.MOST_MENTIONS
              + " mentions, so the equalities that close them are left out");
    }

    List<Expr> hasLevel = mentions.stream().map(constraints::hasLevel).toList();
    Variables variables = new Variables(withOwnSources(hasLevel));
    List<Expr> outputs = new ArrayList<>(query.outputs().stream().map(variables::rename).toList());
    List<Column> columns = new ArrayList<>(query.columns());
    List<Integer> carried = new ArrayList<>();
    List<ViewPlan.Mention> planned = new ArrayList<>();
    for (Query.Mention mention : mentions) {
      int variable = variables.of(mention.source());
      // A source is carried through the joins only if the query does not settle it.
      Optional<Expr.Literal> only = constraints.onlySource(mention);
      if (only.isEmpty() && !carried.contains(variable)) {
        carried.add(variable);
        outputs.add(variables.ref(variable));
        columns.add(variables.column(variable));
      }
      Expr source =
          only.isPresent()
              ? only.get()
              : new Expr.Ref(carried.indexOf(variable), mention.source().type());
      planned.add(
          new ViewPlan.Mention(
              mention.alias(),
              mention.table().name(),
              source,
              hasLevel.get(planned.size()),
              ways.get(planned.size())));
    }
    planned.forEach(mention -> scans.need(mention.table(), mention.hasLevel()));

    JoinOrder joins = new JoinOrder(variables, scans, outputs);
    if (view.defer() && strategy != Strategy.NONE) {
      joins.defer();
    }
    return new ViewPlan(
        view,
        query.columns(),
        joins.plan(columns),
        planned,
        network.build(),
        new ViewPlan.Reasoning(strategy, constraints.describe(), doubts));
  }

  private Strategy planLevels(Atoms atoms, NetworkBuilder network) {
    int highest = Math.max(view.relevance(), view.defer() ? 1 : 0);
    if (highest == 0 || mentions.size() <= 1 || constraints.isContradictory()) {
      mentions.forEach(mention -> ways.add(Network.Ways.NONE));
      return Strategy.NONE;
    }
    List<Atom> forest = ForestLevels.spanning(atoms.all());
    boolean isForest = forest.equals(atoms.all());
    boolean bySubsets = !isForest && mentions.size() <= SubsetLevels.MOST_MENTIONS;
    ForestLevels trees = new ForestLevels(forest.stream().distinct().toList(), network);
    SubsetLevels subsets = new SubsetLevels(atoms.all(), highest, network);
    for (Query.Mention mention : mentions) {
      int source = atoms.sourceOf(mention);
      ways.add(
          bySubsets
              ? subsets.ways(mention, ways.size(), source, atoms.tie(mention))
              : trees.ways(mention, ways.size(), source, atoms.tie(mention)));
    }
    return isForest ? Strategy.FOREST : bySubsets ? Strategy.FEW_MENTIONS : Strategy.RELAXED;
  }

  /** The query, in which each mention takes only the sources that have a level via it. */
  private Query withOwnSources(List<Expr> hasLevel) {
    List<Expr> conditions = new ArrayList<>(query.conditions());
    for (int i = 0; i < mentions.size(); i++) {
      Expr.Ref source = mentions.get(i).source();
      Conditions.conjuncts(hasLevel.get(i)).stream()
          .filter(
              part ->
                  !part.canFail()
                      && !part.equals(
                          Conditions.not(Expr.test(Op.IS_NULL, new Expr.Ref(0, source.type())))))
          .forEach(part -> conditions.add(part.renumber(field -> source.index())));
    }
    return new Query(query.mentions(), conditions, query.outputs(), query.names());
  }
}
