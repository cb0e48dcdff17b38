package io.catchment.jobs.sql;

import io.catchment.jobs.sql.Relation.Grouped;
import io.catchment.schemas.plan.Aggregate;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Op;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.AggregateCall;

/**
 * Builds GROUP BY from the four {@link Aggregate}s. What can fail, such as an overflow, is an
 * expression on their results, so it is reported and undone like any other.
 */
final class Aggregation {
  private final Query input;
  private final List<Expr> keys;
  private final List<Expr> arguments = new ArrayList<>();
  private final List<Aggregate> aggregates = new ArrayList<>();

  /** The keys, like all arguments, read the columns of the input. */
  Aggregation(Query input, List<Expr> keys) {
    this.input = input;
    this.keys = keys;
  }

  static Query of(org.apache.calcite.rel.core.Aggregate node, Query input) {
    List<Expr> fields = Expr.Ref.to(input.columns(), 0);
    Aggregation groups =
        new Aggregation(input, node.getGroupSet().asList().stream().map(fields::get).toList());
    List<Expr> outputs = new ArrayList<>(groups.key());
    node.getAggCallList().forEach(call -> outputs.add(groups.translate(call, fields)));
    return groups.give(outputs);
  }

  static Query distinct(Query input) {
    Aggregation groups = new Aggregation(input, Expr.Ref.to(input.columns(), 0));
    return groups.give(groups.key());
  }

  /** One row, with the value in the only row of a query; NULL if there is none. */
  static Query onlyValue(Query input) {
    Aggregation all = new Aggregation(input, List.of());
    Expr value = all.extreme(Aggregate.Function.MIN, Expr.Ref.to(input.columns(), 0).get(0));
    Expr several =
        Expr.test(Op.LESS, Expressions.number(1), all.add(Aggregate.count(Aggregate.ROWS, false)));
    return all.give(
        List.of(
            Expr.choose(
                several,
                Expr.failure(
                    "a subquery that stands for one value gives more than one row", value.type()),
                value)));
  }

  /** The key, as the outputs read it. */
  List<Expr> key() {
    return IntStream.range(0, keys.size())
        .<Expr>mapToObj(i -> new Expr.Ref(i, keys.get(i).type()))
        .toList();
  }

  Expr count(Expr argument, boolean distinct) {
    return add(Aggregate.count(place(argument), distinct));
  }

  /** Without a key there is one group, even if there are no rows. */
  Query give(List<Expr> outputs) {
    Query rows = input.select(Stream.concat(keys.stream(), arguments.stream()).toList());
    Query seeds = keys.isEmpty() ? Translator.constant(List.of(Row.EMPTY), List.of()) : null;
    return QueryBuilder.of(new Grouped(rows, keys.size(), List.copyOf(aggregates), seeds))
        .select(outputs);
  }

  private Expr translate(AggregateCall call, List<Expr> fields) {
    String name = call.getAggregation().getName();
    if (call.getArgList().size() > 1) {
      throw new Unsupported(name + " of several arguments");
    }
    if (call.getArgList().isEmpty() && !call.hasFilter() && name.equals("COUNT")) {
      return add(Aggregate.count(Aggregate.ROWS, false));
    }
    Expr argument =
        call.getArgList().isEmpty() ? Expr.Literal.TRUE : fields.get(call.getArgList().get(0));
    if (argument.over(input.outputs()).readsOnly(field -> field < 0)) {
      throw new Unsupported(
          name + " in a subquery, of columns from outside it alone,",
          "Work it out in the outer query.");
    }
    if (call.hasFilter()) {
      argument =
          Expr.choose(fields.get(call.filterArg), argument, Expr.Literal.of(null, argument.type()));
    }
    return switch (name) {
      case "COUNT" -> count(argument, call.isDistinct());
      case "MIN", "EVERY", "BOOL_AND" -> extreme(Aggregate.Function.MIN, argument);
      case "MAX", "BOOL_OR" -> extreme(Aggregate.Function.MAX, argument);
      case "SUM" -> sum(argument, call.isDistinct(), SqlTypes.sumOf(argument.type()));
      case "AVG" -> average(argument, call.isDistinct());
      default -> throw new Unsupported("The aggregate " + name);
    };
  }

  private Expr extreme(Aggregate.Function function, Expr argument) {
    return add(new Aggregate(function, place(argument), false, argument.type()));
  }

  private Expr sum(Expr argument, boolean distinct, ColumnType type) {
    Expr sum = add(new Aggregate(Aggregate.Function.SUM, place(argument), distinct, type));
    Expr overflows =
        Expr.test(
            Op.AND,
            Expr.test(Op.IS_NULL, sum),
            Expr.test(Op.LESS, Expressions.number(0), count(argument, distinct)));
    return Expr.choose(
        overflows, Expr.failure("overflow: a sum is out of range for " + type, type), sum);
  }

  private Expr average(Expr argument, boolean distinct) {
    ColumnType type = argument.type();
    // The average of integers is in range even where their sum is not.
    Expr sum =
        sum(
            argument,
            distinct,
            SqlTypes.sumOf(type.isInteger() ? ColumnType.decimal(19, 0) : type));
    return new Expr.Call(
        Op.DIVIDE, List.of(sum, count(argument, distinct)), SqlTypes.averageOf(type));
  }

  private int place(Expr argument) {
    if (!arguments.contains(argument)) {
      arguments.add(argument);
    }
    return arguments.indexOf(argument);
  }

  private Expr add(Aggregate aggregate) {
    if (!aggregates.contains(aggregate)) {
      aggregates.add(aggregate);
    }
    return new Expr.Ref(keys.size() + aggregates.indexOf(aggregate), aggregate.type());
  }
}
