package io.catchment.jobs.plan;

import static java.util.stream.Collectors.toSet;

import io.catchment.jobs.sql.Conditions;
import io.catchment.jobs.sql.Query;
import io.catchment.jobs.sql.QueryBuilder;
import io.catchment.jobs.sql.Relation;
import io.catchment.jobs.sql.Relation.Grouped;
import io.catchment.jobs.sql.Relation.Matched;
import io.catchment.schemas.plan.Aggregate;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Op;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.types.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the steps that keep one view's query. Each relation is planned for just the columns that
 * are read of it.
 */
final class Upkeep {
  private final Stages stages;
  private final Scans scans;
  private final Function<String, Traced> views;
  private final @Nullable LevelPlanner levels;
  private final boolean defers;
  private final Map<Relation, Traced> arguments = new HashMap<>();

  /**
   * Takes the rows of each other view.
   *
   * @param levels null where the tables that are read are not mentions
   */
  Upkeep(
      Stages stages,
      Scans scans,
      Function<String, Traced> views,
      @Nullable LevelPlanner levels,
      boolean defers) {
    this.stages = stages;
    this.scans = scans;
    this.views = views;
    this.levels = levels;
    this.defers = defers;
  }

  Traced plan(Query written, IntPredicate needed) {
    Query query = Pushdown.apply(written);
    Set<Integer> read = new HashSet<>();
    query.conditions().forEach(condition -> read.addAll(condition.refs()));
    IntStream.range(0, query.outputs().size())
        .filter(needed)
        .forEach(i -> read.addAll(query.outputs().get(i).refs()));

    QueryBuilder planned = new QueryBuilder();
    List<Expr> wide = new ArrayList<>();
    List<Trace> traces = new ArrayList<>();
    for (Query.Mention mention : query.mentions()) {
      if (mention.relation() instanceof Relation.Stored) {
        wide.addAll(planned.add(mention.alias(), mention.relation()));
        continue;
      }
      // A row that passes NOT EXISTS has no witness.
      boolean negated = query.conditions().contains(Conditions.not(mention.last()));
      Traced rows = plan(mention.relation(), i -> read.contains(mention.offset() + i), negated);
      List<Expr> fields = planned.add(mention.alias(), new Relation.Planned(rows.step()));
      rows.columns().forEach(column -> wide.add(column.over(fields)));
      rows.traces().stream()
          .map(trace -> trace.map(expr -> expr.over(fields)).under(mention.prefix()))
          .forEach(trace -> traces.add(query.isAlone(mention) ? trace : trace.joined()));
    }
    query.conditions().forEach(condition -> planned.require(condition.over(wide)));
    Map<Query.Mention, Integer> deferred = new LinkedHashMap<>();
    if (levels != null) {
      planned
          .build(List.of())
          .changing()
          .forEach(mention -> traces.add(mention(mention, levels, planned, deferred)));
    }

    Cargo cargo = new Cargo(false);
    List<Expr> columns =
        cargo.addColumns(
            query.outputs().stream().map(output -> output.over(wide)).toList(), needed);
    List<Trace> carried = levels == null ? List.of() : cargo.addTraces(traces);
    return new Traced(
        new JoinOrder(planned.build(cargo.fields()), scans, stages, deferred).plan(),
        columns,
        carried);
  }

  /**
   * Makes a mention take only the sources that have a level via it. Its source is carried only if
   * the query does not settle it.
   */
  private Trace mention(
      Query.Mention mention,
      LevelPlanner levels,
      QueryBuilder query,
      Map<Query.Mention, Integer> deferred) {
    ViewPlan.Mention planned = levels.mention(mention.alias());
    Conditions.conjuncts(planned.hasLevel()).stream()
        .filter(
            part ->
                !part.canFail()
                    && !part.equals(Expr.isNotNull(new Expr.Ref(0, mention.source().type()))))
        .forEach(part -> query.require(part.renumber(field -> mention.source().index())));
    if (defers && planned.context().strategy() != ViewPlan.Strategy.NONE) {
      deferred.put(mention, levels.number(mention.alias()));
    }
    return new Trace.Source(
        mention.alias(),
        levels.onlySource(mention.alias()).map(Expr.class::cast).orElse(mention.source()));
  }

  private Traced plan(Relation relation, IntPredicate needed, boolean negated) {
    if (relation instanceof Relation.OfView view) {
      return views.apply(view.name());
    } else if (relation instanceof Grouped groups) {
      return groups(groups, needed);
    } else if (relation instanceof Matched matched) {
      return matched.kind() == Matched.Kind.EXISTS
          ? exists(matched, needed, negated)
          : outerJoin(matched, needed);
    } else if (relation instanceof Relation.United united) {
      return union(united, needed);
    } else if (relation instanceof Relation.Repeated repeated) {
      return repeat(plan(repeated.input(), i -> i == 0 || needed.test(i - 1)), needed);
    } else if (relation instanceof Relation.Arguments given) {
      return arguments.computeIfAbsent(relation, unused -> distinct(given.query()));
    }
    return Traced.of(((Relation.Planned) relation).step());
  }

  private Traced distinct(Query query) {
    Traced rows = new Upkeep(stages, scans, views, null, false).plan(query, column -> true);
    return stages.share(
        Traced.of(
            new Step.Reduce(
                stages.next(),
                rows.columns().size(),
                List.of(rows.give(rows.columns())),
                List.of())));
  }

  private Traced groups(Grouped groups, IntPredicate needed) {
    int keyWidth = groups.keyWidth();
    List<Aggregate> wanted =
        IntStream.range(0, groups.aggregates().size())
            .filter(i -> needed.test(keyWidth + i))
            .mapToObj(groups.aggregates()::get)
            .toList();
    List<Integer> read =
        wanted.stream()
            .map(Aggregate::argument)
            .filter(argument -> argument != Aggregate.ROWS)
            .distinct()
            .toList();
    Traced planned = plan(groups.input(), i -> i < keyWidth || read.contains(i - keyWidth));
    Traced members = planned.traces().isEmpty() ? planned : stages.share(planned);

    List<Expr> fields = new ArrayList<>(members.columns().subList(0, keyWidth));
    read.forEach(argument -> fields.add(members.columns().get(keyWidth + argument)));
    List<Step.Compute> inputs = new ArrayList<>(List.of(members.give(fields)));
    if (groups.seeds() != null) {
      Traced seeds = plan(groups.seeds(), column -> true);
      inputs.add(seeds.give(seeds.columns()));
    }
    Step step =
        new Step.Reduce(
            stages.next(),
            keyWidth,
            inputs,
            wanted.stream()
                .map(a -> a.argument() == Aggregate.ROWS ? a : a.of(read.indexOf(a.argument())))
                .toList());

    List<Expr> results = Expr.Ref.to(step.columns(), 0);
    List<Expr> columns = new ArrayList<>(results.subList(0, keyWidth));
    groups
        .aggregates()
        .forEach(
            a ->
                columns.add(
                    wanted.contains(a)
                        ? results.get(keyWidth + wanted.indexOf(a))
                        : Traced.unread(a.type())));
    int token = members.columns().size() + 1;
    List<Expr> inGroup =
        IntStream.range(0, keyWidth)
            .mapToObj(
                i ->
                    Expr.test(
                        Op.NOT_DISTINCT,
                        results.get(i),
                        results.get(i).renumber(field -> token + field)))
            .toList();
    return withContribution(
        new Traced(step, columns, List.of()), results.subList(0, keyWidth), members, inGroup, true);
  }

  private Traced outerJoin(Matched matched, IntPredicate needed) {
    IntPredicate read = needed.or(readBy(matched));
    Traced left = plan(matched.left(), read);
    Traced right = plan(matched.right(), i -> read.test(matched.leftWidth() + i));
    return new Matching(
            matched.kind() == Matched.Kind.FULL ? Step.Match.Kind.FULL : Step.Match.Kind.LEFT,
            matched.kind().isSubquery() ? left : left.mapTraces(Trace::joined),
            right)
        .plan(stages.next(), matched.conditions(), needed);
  }

  /** With comparisons, a second match finds the rows for which they are unknown. */
  private Traced exists(Matched matched, IntPredicate needed, boolean negated) {
    int width = matched.leftWidth();
    IntPredicate read = readBy(matched);
    Traced left = plan(matched.left(), needed.or(read));
    Traced right = stages.share(plan(matched.right(), i -> read.test(width + i)));
    List<Expr> all =
        Stream.concat(matched.conditions().stream(), matched.comparisons().stream()).toList();
    if (!negated) {
      int token = right.columns().size() + 1;
      left =
          withContribution(
              left,
              Traced.only(read, left.columns(), column -> column),
              right,
              all.stream()
                  .map(c -> c.renumber(field -> field < width ? token + field : field - width))
                  .toList(),
              false);
    }
    if (matched.comparisons().isEmpty()) {
      return mark(left, right, all, needed);
    }
    List<Expr> unknown =
        Stream.concat(matched.conditions().stream(), unknown(matched.comparisons()))
            .map(c -> c.renumber(field -> field < width ? field : field + 1))
            .toList();
    Traced both =
        mark(
            mark(left, right, all, needed.or(read)),
            right,
            unknown,
            needed.or(field -> field == width));
    Expr maybe =
        Expr.test(Op.AND, both.columns().get(width + 1), Expr.Literal.of(null, ColumnType.BOOLEAN));
    Expr answer = Expr.test(Op.OR, both.columns().get(width), maybe);
    return new Traced(
        both.step(),
        Stream.concat(both.columns().stream().limit(width), Stream.of(answer)).toList(),
        both.traces());
  }

  /**
   * True of a row for which the comparisons are unknown, and perhaps of one for which they are
   * TRUE. One alone reads only whether values are NULL.
   */
  private static Stream<Expr> unknown(List<Expr> comparisons) {
    return comparisons.stream()
        .map(
            comparison -> {
              Stream<Expr> nulls =
                  comparison.args().stream().map(value -> Expr.test(Op.IS_NULL, value));
              return Conditions.any(
                  Stream.concat(
                          nulls, comparisons.size() == 1 ? Stream.of() : Stream.of(comparison))
                      .toList());
            });
  }

  private Traced mark(Traced left, Traced right, List<Expr> conditions, IntPredicate needed) {
    return new Matching(Step.Match.Kind.MARK, left, right).plan(stages.next(), conditions, needed);
  }

  private static IntPredicate readBy(Matched matched) {
    return Stream.concat(matched.conditions().stream(), matched.comparisons().stream())
            .flatMap(c -> c.refs().stream())
            .collect(toSet())
        ::contains;
  }

  private static Traced withContribution(
      Traced rows, List<Expr> token, Traced from, List<Expr> conditions, boolean isWhole) {
    return from.traces().isEmpty()
        ? rows
        : rows.with(
            new Trace.Contribution(
                Stream.concat(Stream.of(Expr.Literal.TRUE), token.stream()).toList(),
                from,
                conditions,
                isWhole));
  }

  /**
   * The needed columns, then the traces of each branch in fields of their own, which the other
   * branches leave NULL.
   */
  private Traced union(Relation.United united, IntPredicate needed) {
    List<Traced> branches = united.parts().stream().map(branch -> plan(branch, needed)).toList();
    List<Integer> kept =
        IntStream.range(0, branches.get(0).columns().size()).filter(needed).boxed().toList();
    List<List<Expr>> outputs =
        branches.stream()
            .<List<Expr>>map(
                branch -> new ArrayList<>(kept.stream().map(branch.columns()::get).toList()))
            .toList();
    List<Trace> traces = new ArrayList<>();
    for (int own = 0; own < branches.size(); own++) {
      Cargo cargo = new Cargo(true);
      int offset = outputs.get(own).size();
      cargo
          .addTraces(branches.get(own).traces())
          .forEach(trace -> traces.add(trace.map(expr -> expr.renumber(field -> offset + field))));
      for (int branch = 0; branch < branches.size(); branch++) {
        for (Expr field : cargo.fields()) {
          outputs.get(branch).add(branch == own ? field : Traced.unread(field.type()));
        }
      }
    }
    Step step =
        new Step.Union(
            IntStream.range(0, branches.size())
                .mapToObj(i -> branches.get(i).give(outputs.get(i)))
                .toList());
    List<Expr> all = Expr.Ref.to(united.columns(), 0);
    return new Traced(
        step, Traced.only(needed, all, column -> column.renumber(kept::indexOf)), traces);
  }

  private static Traced repeat(Traced rows, IntPredicate needed) {
    Cargo cargo = new Cargo(false);
    List<Expr> columns = cargo.addColumns(rows.columns().subList(1, rows.columns().size()), needed);
    List<Trace> traces = cargo.addTraces(rows.mapTraces(Trace::joined).traces());
    return new Traced(
        new Step.Repeat(
            rows.give(
                Stream.concat(Stream.of(rows.columns().get(0)), cargo.fields().stream()).toList())),
        columns,
        traces);
  }
}
