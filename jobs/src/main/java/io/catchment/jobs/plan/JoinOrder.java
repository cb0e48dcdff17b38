package io.catchment.jobs.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.catchment.jobs.plan.Variables.Condition;
import io.catchment.jobs.sql.Conditions;
import io.catchment.jobs.sql.Query;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Op;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.types.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Orders a query's joins. Mentions that share exactly one key meet in one stage; other joins chain
 * stages, those on a unique key first. Each condition and projection is applied as early as it can
 * be.
 *
 * <p>The order decides what is stored, so it depends on the query alone.
 */
final class JoinOrder {
  /**
   * A part of the query whose projection is still open.
   *
   * @param values each variable that it has, over the fields of {@code step}
   * @param keys sets of variables that are unique in it
   */
  private record Part(
      Step step,
      Set<Query.Mention> mentions,
      NavigableMap<Integer, Expr> values,
      List<Expr> conditions,
      List<Set<Integer>> keys) {

    boolean isUniqueOn(Set<Integer> variables) {
      return keys.stream().anyMatch(variables::containsAll);
    }

    Expr express(Expr overVariables) {
      return overVariables.substitute(
          ref -> {
            Expr value = requireNonNull(values.get(ref.index()));
            return value instanceof Expr.Ref field
                ? new Expr.Ref(field.index(), ref.type())
                : value;
          });
    }
  }

  private final Variables variables;
  private final Scans scans;
  private final List<Expr> outputs;
  private final List<Condition> unplaced;
  private final List<Part> parts = new ArrayList<>();
  private int stages;

  private JoinOrder(Variables variables, Scans scans, List<Expr> outputs) {
    this.variables = variables;
    this.scans = scans;
    this.outputs = outputs;
    this.unplaced = new ArrayList<>(variables.conditions());
  }

  /** The step that gives {@code outputs}, which are over variables, as {@code columns}. */
  static Step.Compute plan(
      Variables variables, Scans scans, List<Expr> outputs, List<Column> columns) {
    JoinOrder order = new JoinOrder(variables, scans, outputs);
    variables.query().mentions().forEach(mention -> order.parts.add(order.scan(mention)));
    order.place(order.parts);
    while (order.parts.size() > 1) {
      order.joinBest();
    }
    Part whole = order.parts.get(0);
    return compute(whole, outputs.stream().map(whole::express).toList(), columns);
  }

  private Part scan(Query.Mention mention) {
    NavigableMap<Integer, Expr> values = new TreeMap<>();
    List<Expr> conditions = new ArrayList<>();
    variables
        .of(mention)
        .forEach(
            (variable, fields) -> {
              List<Expr> local =
                  fields.stream()
                      .map(f -> scans.read(mention.table(), f.renumber(i -> i - mention.offset())))
                      .toList();
              values.put(variable, local.get(0));
              local.stream()
                  .skip(1)
                  .forEach(other -> conditions.add(Expr.test(Op.EQUALS, local.get(0), other)));
              if (variables.isEquated(variable)) {
                conditions.add(Conditions.not(Expr.test(Op.IS_NULL, local.get(0))));
              }
            });
    Set<Integer> key =
        mention.table().keyColumns().stream()
            .map(column -> variables.rename(mention.column(column)).refs().first())
            .collect(toSet());
    return new Part(
        Scans.whole(mention.table()), Set.of(mention), values, conditions, List.of(key));
  }

  /** One that can fail goes only where it was written, so that it reports no innocent row. */
  private void place(List<Part> candidates) {
    Set<Condition> placed = new HashSet<>();
    for (Part part : candidates) {
      List<Expr> fitting = new ArrayList<>();
      for (Condition condition : unplaced) {
        if (part.values().keySet().containsAll(condition.expr().refs())
            && (!condition.expr().canFail() || part.mentions().containsAll(condition.mentions()))) {
          fitting.add(part.express(condition.expr()));
          placed.add(condition);
        }
      }
      part.conditions().addAll(0, fitting);
    }
    unplaced.removeAll(placed);
  }

  private void joinBest() {
    List<Part> group = new ArrayList<>(bestPair());
    SortedSet<Integer> key = shared(group.get(0), group.get(1));
    for (Part other : parts) {
      if (!group.contains(other)
          && !key.isEmpty()
          && group.stream().allMatch(member -> shared(member, other).equals(key))) {
        group.add(other);
      }
    }
    int at = parts.indexOf(group.get(0));
    parts.removeAll(group);
    Part joined = join(group, key);
    place(List.of(joined));
    parts.add(Math.min(at, parts.size()), joined);
  }

  private List<Part> bestPair() {
    List<List<Part>> pairs = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      for (int j = i + 1; j < parts.size(); j++) {
        pairs.add(List.of(parts.get(i), parts.get(j)));
      }
    }
    Function<List<Part>, Set<Integer>> key = pair -> shared(pair.get(0), pair.get(1));
    return Collections.min(
        pairs,
        Comparator.<List<Part>, Boolean>comparing(
                pair -> pair.stream().noneMatch(part -> part.isUniqueOn(key.apply(pair))))
            .thenComparing(pair -> -key.apply(pair).size()));
  }

  private Part join(List<Part> group, SortedSet<Integer> key) {
    Set<Integer> needed = new HashSet<>();
    outputs.forEach(output -> needed.addAll(output.refs()));
    unplaced.forEach(condition -> needed.addAll(condition.expr().refs()));
    parts.forEach(part -> needed.addAll(part.values().keySet()));

    List<Integer> layout = new ArrayList<>(key);
    List<Step.Compute> sides = new ArrayList<>();
    Set<Query.Mention> mentions = new HashSet<>();
    List<Set<Integer>> keys = new ArrayList<>();
    for (Part part : group) {
      List<Integer> rest =
          part.values().keySet().stream()
              .filter(v -> needed.contains(v) && !key.contains(v))
              .toList();
      List<Integer> given = Stream.concat(key.stream(), rest.stream()).toList();
      sides.add(
          compute(
              part,
              given.stream().map(part.values()::get).toList(),
              given.stream().map(variables::column).toList()));
      layout.addAll(rest);
      mentions.addAll(part.mentions());
      if (group.stream().allMatch(other -> other.equals(part) || other.isUniqueOn(key))) {
        keys.addAll(part.keys());
      }
    }
    NavigableMap<Integer, Expr> values = new TreeMap<>();
    layout.forEach(v -> values.put(v, new Expr.Ref(layout.indexOf(v), variables.column(v).type())));
    return new Part(
        new Step.Join(++stages, key.size(), sides), mentions, values, new ArrayList<>(), keys);
  }

  private static SortedSet<Integer> shared(Part a, Part b) {
    SortedSet<Integer> shared = new TreeSet<>(a.values().keySet());
    shared.retainAll(b.values().keySet());
    return shared;
  }

  /** Conditions that cannot fail come first, so that they guard those that can. */
  private static Step.Compute compute(Part part, List<Expr> outputs, List<Column> columns) {
    List<Expr> conditions =
        part.conditions().stream().distinct().sorted(Comparator.comparing(Expr::canFail)).toList();
    return new Step.Compute(part.step(), conditions, outputs, columns);
  }
}
