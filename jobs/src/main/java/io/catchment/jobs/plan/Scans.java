package io.catchment.jobs.plan;

import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Pipeline;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds the columns of each table that are in use, and narrows the plan's scans to them. */
final class Scans {
  private final Pipeline pipeline;
  private final Map<String, SortedSet<Integer>> used = new HashMap<>();

  Scans(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  /** A scan of the table's readable columns, and then its origin. */
  static Step.Scan whole(Table table) {
    return new Step.Scan(
        table.name(), Stream.concat(table.readable().stream(), Stream.of(Table.ORIGIN)).toList());
  }

  /** The names that the inputs of a table without a source column give, if they are all fixed. */
  Optional<List<String>> fixedSources(Table table) {
    List<Input> inputs = pipeline.inputsOf(table.name());
    return table.sourceColumn() == null
            && inputs.stream().allMatch(input -> input.fixedSource().isPresent())
        ? Optional.of(inputs.stream().map(Input::source).distinct().toList())
        : Optional.empty();
  }

  /**
   * An expression over the whole scan, in which a source that can have only one name is that name.
   */
  Expr read(Table table, Expr expr) {
    List<String> names = fixedSources(table).orElse(List.of());
    int source = table.readable().indexOf(table.source());
    return expr.substitute(
        ref ->
            names.size() == 1 && ref.index() == source
                ? Expr.Literal.of(names.get(0), ColumnType.STRING)
                : ref);
  }

  /** Records what the step reads. Must be called for every step before the first is narrowed. */
  void note(Step.Compute step) {
    if (step.input() instanceof Step.Scan scan) {
      Stream.concat(step.conditions().stream(), step.outputs().stream())
          .forEach(expr -> usedOf(scan.table()).addAll(expr.refs()));
    } else if (step.input() instanceof Step.Join join) {
      join.sides().forEach(this::note);
    }
  }

  List<Column> columns(Table table) {
    return usedOf(table.name()).stream().map(whole(table).columns()::get).toList();
  }

  Step.Compute narrow(Step.Compute step) {
    if (step.input() instanceof Step.Join join) {
      Step narrowed =
          new Step.Join(
              join.stage(), join.keyWidth(), join.sides().stream().map(this::narrow).toList());
      return new Step.Compute(narrowed, step.conditions(), step.outputs(), step.columns());
    }
    String table = ((Step.Scan) step.input()).table();
    UnaryOperator<Expr> renumber =
        expr -> expr.renumber(field -> usedOf(table).headSet(field).size());
    return new Step.Compute(
        new Step.Scan(table, columns(pipeline.table(table))),
        step.conditions().stream().map(renumber).toList(),
        step.outputs().stream().map(renumber).toList(),
        step.columns());
  }

  private SortedSet<Integer> usedOf(String table) {
    return used.computeIfAbsent(table, unused -> new TreeSet<>());
  }
}
