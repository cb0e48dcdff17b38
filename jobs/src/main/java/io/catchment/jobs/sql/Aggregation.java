package io.catchment.jobs.sql;

import static java.util.Locale.ROOT;

import io.catchment.jobs.sql.Relation.Grouped;
import io.catchment.jobs.sql.syntax.Expression;
import io.catchment.jobs.sql.syntax.Expression.FunctionCall;
import io.catchment.jobs.sql.syntax.InvalidSql;
import io.catchment.jobs.sql.typing.Calls;
import io.catchment.jobs.sql.typing.Coercion;
import io.catchment.jobs.sql.typing.Comparisons;
import io.catchment.jobs.sql.typing.PublishedTypes;
import io.catchment.jobs.sql.typing.Typed;
import io.catchment.schemas.plan.Aggregate;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Op;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.SqlType;
import io.catchment.schemas.types.SqlType.Family;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Builds GROUP BY from the four {@link Aggregate}s. What can fail, such as an overflow, is an
 * expression on their results, so it is reported and undone like any other.
 */
final class Aggregation {
  private static final Set<String> NAMES =
      Set.of("count", "sum", "avg", "min", "max", "every", "bool_and", "bool_or");

  private static final Set<String> LACKING =
      Set.of(
          ("any_value,array_agg,bit_and,bit_or,bit_xor,corr,covar_pop,covar_samp,json_agg,json_object_agg,jsonb_agg,"
                  + "jsonb_object_agg,mode,percentile_cont,percentile_disc,stddev,stddev_pop,stddev_samp,string_agg,var_pop,var_samp,variance")
              .split(","));

  private final List<Typed> keys;
  private final List<Expr> arguments = new ArrayList<>();
  private final List<Aggregate> aggregates = new ArrayList<>();

  /** The keys, like all arguments, read the columns of the input. */
  Aggregation(List<Typed> keys) {
    this.keys = keys.stream().map(Typed::compact).toList();
  }

  static boolean isAggregate(Expression expression) {
    return expression instanceof FunctionCall call
        && (NAMES.contains(call.name()) || LACKING.contains(call.name()));
  }

  static TypedQuery distinct(TypedQuery input) {
    List<Expr> outputs = input.query().outputs();
    List<Integer> firsts = outputs.stream().map(outputs::indexOf).toList();
    List<Integer> different = firsts.stream().distinct().toList();
    var groups = new Aggregation(different.stream().map(input.columns()::get).toList());
    List<Typed> keys = groups.keys();
    return groups
        .give(input.query(), firsts.stream().map(different::indexOf).map(keys::get).toList())
        .named(input.query().names());
  }

  /** One row, with the value in the only row of a query; NULL if there is none. */
  static Query onlyValue(Query input) {
    var all = new Aggregation(List.of());
    Expr value = all.extreme(Aggregate.Function.MIN, Expr.Ref.to(input.columns(), 0).get(0));
    Expr several =
        Expr.test(Op.LESS, Expr.Literal.of(1), all.add(Aggregate.count(Aggregate.ROWS, false)));
    Expr failure =
        Expr.failure("a subquery that stands for one value gives more than one row", value.type());
    return all.give(input, List.of(Typed.of(Expr.choose(several, failure, value)))).query();
  }

  /** The keys, as the outputs read them. */
  List<Typed> keys() {
    return keys(UnaryOperator.identity());
  }

  /**
   * Where equal keys may be spelt differently, as 1.0 and 1.00 are, a group shows the least of
   * those that {@code shown} does not make NULL.
   */
  List<Typed> keys(UnaryOperator<Expr> shown) {
    return IntStream.range(0, keys.size())
        .mapToObj(
            i -> {
              Typed key = keys.get(i);
              return key.with(
                  Comparisons.identity(key).equals(key.expr())
                      ? new Expr.Ref(i, key.expr().type())
                      : extreme(Aggregate.Function.MIN, shown.apply(key.expr())));
            })
        .toList();
  }

  Expr count(Expr argument, boolean distinct) {
    return add(Aggregate.count(place(argument), distinct));
  }

  /** Without a key there is one group, even if there are no rows. */
  TypedQuery give(Query input, List<Typed> outputs) {
    Query rows =
        input.select(
            Stream.concat(keys.stream().map(Comparisons::identity), arguments.stream()).toList());
    var groups =
        new Grouped(
            rows,
            keys.size(),
            List.copyOf(aggregates),
            keys.isEmpty() ? Query.constant(List.of(Row.EMPTY), List.of()) : null);
    return TypedQuery.select(QueryBuilder.of(groups), outputs);
  }

  /** Gives the result of an aggregate, whose operands the analyzer reads over the input. */
  Typed add(FunctionCall call, ExpressionAnalyzer analyzer, Analysis analysis) {
    try {
      List<Typed> operands = operands(call, analyzer);
      Typed result =
          add(
              call,
              operands,
              call.filter() == null
                  ? Expr.Literal.TRUE
                  : analyzer.condition(call.filter(), "FILTER", false));
      analysis.see(call, operands, result);
      return result;
    } catch (InvalidSql e) {
      throw e.at(call.line());
    }
  }

  private static List<Typed> operands(FunctionCall call, ExpressionAnalyzer analyzer) {
    String name = call.name().toUpperCase(ROOT);
    if (LACKING.contains(call.name())) {
      throw InvalidSql.unsupported("the aggregate " + name);
    } else if (call.arguments().size() != 1) {
      throw call.arguments().isEmpty()
          ? new InvalidSql(name + " needs an argument.")
          : InvalidSql.unsupported(
              name + " of several arguments", "To count pairs, write count(DISTINCT (a, b)).");
    }
    Expression argument = call.arguments().get(0);
    if (!name.equals("COUNT")) {
      return List.of(analyzer.analyze(argument));
    }
    boolean everyRow =
        argument instanceof Expression.NumberConstant
            || (argument instanceof Expression.Star star && star.table() == null);
    return everyRow && !call.distinct() ? List.of() : analyzer.row(argument);
  }

  private Typed add(FunctionCall call, List<Typed> operands, Expr filter) {
    if (operands.isEmpty() && call.filter() == null) {
      return Typed.of(add(Aggregate.count(Aggregate.ROWS, false)));
    }
    Typed given =
        switch (operands.size()) {
          case 0 -> Typed.of(Expr.Literal.TRUE);
          case 1 -> operands.get(0).resolved().compact();
          default -> Typed.of(Comparisons.identity(operands));
        };
    if (given.expr().readsOnly(field -> field < 0)) {
      throw InvalidSql.unsupported(
          call.name().toUpperCase(ROOT) + " in a subquery, of columns from outside it alone,",
          "Work it out in the outer query.");
    }
    Typed value =
        call.filter() == null
            ? given
            : given.with(
                Expr.choose(filter, given.expr(), Expr.Literal.of(null, given.expr().type())));
    return switch (call.name()) {
      case "count" ->
          Typed.of(
              count(call.distinct() ? Comparisons.identity(value) : value.expr(), call.distinct()));
      case "min" ->
          Comparisons.unranked(extreme(Aggregate.Function.MIN, Comparisons.ranked(value)), value);
      case "max" ->
          Comparisons.unranked(extreme(Aggregate.Function.MAX, Comparisons.ranked(value)), value);
      case "sum" -> sum(value, call.distinct());
      case "avg" -> average(value, call.distinct());
      default ->
          Typed.of(
              extreme(
                  call.name().equals("bool_or") ? Aggregate.Function.MAX : Aggregate.Function.MIN,
                  Coercion.condition(value, call.name())));
    };
  }

  private Expr extreme(Aggregate.Function function, Expr argument) {
    return add(new Aggregate(function, place(argument), false, argument.type()));
  }

  private Typed sum(Typed value, boolean distinct) {
    if (value.is(Family.INTERVAL) && !distinct) {
      return sumOfIntervals(value);
    }
    Expr argument = summand(value, distinct);
    ColumnType stored = value.is(Family.INTEGER) ? ColumnType.BIGINT : roomFor(argument.type());
    Typed sum = PublishedTypes.sum(sum(argument, distinct, stored), value);
    return value.is(Family.REAL) ? Coercion.explicit(sum, SqlType.REAL) : sum;
  }

  private Typed average(Typed value, boolean distinct) {
    if (value.is(Family.INTERVAL) && !distinct) {
      Typed sum = sumOfIntervals(value);
      return Calls.operator("/", List.of(sum, Typed.of(count(value.expr(), false))));
    }
    Expr argument = summand(value, distinct);
    Expr sum = sum(argument, distinct, roomFor(argument.type()));
    ColumnType stored = sum.type().isExact() ? ColumnType.NUMERIC : ColumnType.DOUBLE;
    return PublishedTypes.average(
        new Expr.Call(Op.DIVIDE, List.of(sum, count(argument, distinct)), stored), value);
  }

  private static Expr summand(Typed value, boolean distinct) {
    if (!value.type().isNumber()) {
      throw new InvalidSql(
          "SUM and AVG are for numbers, and without DISTINCT for intervals, not for "
              + value.type()
              + ".");
    } else if (!value.type().stored().isExact()) {
      return Coercion.implicit(value, SqlType.DOUBLE).stored();
    }
    return distinct ? Comparisons.identity(value) : value.expr();
  }

  /** How the sum of such values is stored. */
  private static ColumnType roomFor(ColumnType values) {
    return values.isInteger() ? PublishedTypes.SUM_OF_BIGINTS : PublishedTypes.sumOf(values);
  }

  private Typed sumOfIntervals(Typed value) {
    List<Typed> sums =
        Calls.partsOfInterval(value).stream()
            .map(part -> Typed.of(sum(part, false, ColumnType.BIGINT)))
            .toList();
    return Calls.intervalOfParts(sums);
  }

  private Expr sum(Expr argument, boolean distinct, ColumnType type) {
    Expr sum = add(new Aggregate(Aggregate.Function.SUM, place(argument), distinct, type));
    Expr overflows =
        Expr.test(
            Op.AND,
            Expr.test(Op.IS_NULL, sum),
            Expr.test(Op.LESS, Expr.Literal.of(0), count(argument, distinct)));
    return Expr.choose(
        overflows, Expr.failure("overflow: a sum is out of range for " + type, type), sum);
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
