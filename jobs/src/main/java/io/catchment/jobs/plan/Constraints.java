package io.catchment.jobs.plan;

import io.catchment.jobs.expr.Evaluator;
import io.catchment.jobs.sql.Conditions;
import io.catchment.jobs.sql.Query;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Op;
import io.catchment.schemas.types.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a query's conditions say about each variable alone, whatever the data. Every answer errs
 * towards "possible", so a source that it rules out can never change the view.
 */
final class Constraints {
  private final Variables variables;
  private final Map<Integer, Expr.Literal> constants = new HashMap<>();
  private final List<Expr> conditions = new ArrayList<>();
  private final Map<Integer, Domain.Answer> answers = new TreeMap<>();

  Constraints(Variables variables, Scans scans) {
    this.variables = variables;
    variables.conditions().forEach(condition -> conditions.add(condition.expr()));
    conditions.addAll(variables.definitions());
    for (Query.Mention mention : variables.query().mentions()) {
      Expr source = variables.rename(mention.source());
      conditions.add(Conditions.not(Expr.test(Op.IS_NULL, source)));
      scans.fixedSources(mention.table()).ifPresent(names -> conditions.add(oneOf(source, names)));
    }
    carryConstants();
    conditions.stream()
        .flatMap(condition -> condition.refs().stream())
        .distinct()
        .forEach(
            variable ->
                answers.put(
                    variable, Domain.solve(on(variable), variables.column(variable).type())));
  }

  /** The constant that the variable must equal. */
  Optional<Expr.Literal> constant(int variable) {
    return Optional.ofNullable(constants.get(variable));
  }

  /** Whether it is certain that the query gives no row, ever. */
  boolean isContradictory() {
    return answers.containsValue(Domain.Answer.NONE)
        || conditions.stream().anyMatch(c -> c.refs().isEmpty() && !Evaluator.test(c).test(null));
  }

  /** Over one field: not TRUE for a source that has no level via the mention. */
  Expr hasLevel(Query.Mention mention) {
    return isContradictory() ? Expr.Literal.FALSE : on(sourceOf(mention));
  }

  /** Whether every source that passes {@link #hasLevel} is known to have a level. */
  boolean decides(Query.Mention mention) {
    return conditions.stream().allMatch(condition -> condition.refs().size() <= 1)
        && answers.entrySet().stream()
            .allMatch(
                answer ->
                    answer.getKey() == sourceOf(mention)
                        || answer.getValue() == Domain.Answer.SOME);
  }

  int sourceOf(Query.Mention mention) {
    return variables.rename(mention.source()).refs().first();
  }

  /** All that is required of one variable, over one field. */
  private Expr on(int variable) {
    List<Expr> required = new ArrayList<>();
    if (variables.isEquated(variable)) {
      required.add(
          Conditions.not(
              Expr.test(Op.IS_NULL, new Expr.Ref(variable, variables.column(variable).type()))));
    }
    for (Expr condition : conditions) {
      required.add(
          condition.refs().equals(Set.of(variable)) ? condition : relax(condition, variable));
    }
    return Conditions.all(required).renumber(field -> 0);
  }

  /** A weaker condition that reads one variable only, and cannot fail. */
  private static Expr relax(Expr condition, int variable) {
    if (condition.is(Op.AND) || condition.is(Op.OR)) {
      List<Expr> parts = condition.args().stream().map(part -> relax(part, variable)).toList();
      return condition.is(Op.AND) ? Conditions.all(parts) : Conditions.any(parts);
    }
    return condition.refs().equals(Set.of(variable)) && !condition.canFail()
        ? condition
        : Expr.Literal.TRUE;
  }

  /** Puts each variable's constant into the conditions that it shares with other variables. */
  private void carryConstants() {
    for (int known = -1; known < constants.size(); ) {
      known = constants.size();
      for (Expr condition : conditions) {
        if (condition.is(Op.EQUALS)
            && condition.args().get(0) instanceof Expr.Ref ref
            && condition.args().get(1) instanceof Expr.Literal constant
            && constant.value() != null
            && constant.type().storedLike(ref.type())) {
          constants.putIfAbsent(ref.index(), constant);
        }
      }
      conditions.replaceAll(
          condition ->
              condition.refs().size() < 2
                  ? condition
                  : condition.substitute(
                      ref ->
                          constants.containsKey(ref.index()) ? constants.get(ref.index()) : ref));
    }
  }

  private static Expr oneOf(Expr source, List<String> names) {
    return Conditions.any(
        names.stream()
            .map(name -> Expr.test(Op.EQUALS, source, Expr.Literal.of(name, ColumnType.STRING)))
            .toList());
  }
}
