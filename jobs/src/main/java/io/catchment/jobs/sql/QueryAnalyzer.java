package io.catchment.jobs.sql;

import io.catchment.jobs.sql.syntax.Expression;
import io.catchment.jobs.sql.syntax.InvalidSql;
import io.catchment.jobs.sql.syntax.QueryExpression;
import io.catchment.jobs.sql.syntax.QueryExpression.Select;
import io.catchment.jobs.sql.typing.Typed;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Resolves the names and types of a query, clause by clause, and gives it as relational algebra.
 */
final class QueryAnalyzer {
  private QueryAnalyzer() {}

  static TypedQuery analyze(QueryExpression query, Environment environment) {
    try {
      environment.analysis().countQuery();
      if (query instanceof Select select) {
        return select(select, environment);
      } else if (query instanceof QueryExpression.With with) {
        return analyze(with.body(), environment.with(with));
      } else if (query instanceof QueryExpression.SetOperation operation) {
        return SetOperations.of(
            operation,
            analyze(operation.left(), environment),
            analyze(operation.right(), environment),
            environment.analysis().commonTypes);
      } else if (query instanceof QueryExpression.ValueRows values) {
        return values(values.rows(), environment);
      }
      // Without a LIMIT, the order of a subquery's rows cannot be seen.
      return analyze(((QueryExpression.Ordered) query).query(), environment);
    } catch (InvalidSql e) {
      throw e.at(query.line());
    }
  }

  private static TypedQuery select(Select select, Environment environment) {
    FromClause.Rows from = FromClause.analyze(select.from(), environment);
    Query rows = from.query();
    if (select.where() != null) {
      var filtered = new RowsWithSubqueries(rows);
      rows =
          filtered.where(select.where(), filtered.scope(environment, from.names(), "WHERE", null));
    }
    var input = new RowsWithSubqueries(rows);
    Scope scope = input.scope(environment, from.names(), "SELECT", null);
    var items = new SelectList(select.items(), scope);
    if (Grouping.isNeededFor(select)) {
      return Grouping.select(select, items, rows, from.names(), environment);
    }
    TypedQuery selected = items.select(input, items.analyze(scope));
    return select.distinct() ? Aggregation.distinct(selected) : selected;
  }

  private static TypedQuery values(List<List<Expression>> written, Environment environment) {
    List<TypedQuery> rows = new ArrayList<>();
    for (List<Expression> row : written) {
      var input = new RowsWithSubqueries(Query.ONE_ROW);
      List<Typed> values =
          new ExpressionAnalyzer(input.scope(environment, Namespace.EMPTY, "VALUES", null))
              .analyze(row);
      rows.add(TypedQuery.select(input.query(), values));
    }
    List<TypedQuery> alike =
        SetOperations.unify(rows, "VALUES", environment.analysis().commonTypes);
    List<Typed> types = alike.get(0).outputs();
    List<String> names =
        IntStream.rangeClosed(1, types.size()).mapToObj(i -> "column" + i).toList();
    return TypedQuery.of(
            asTable(alike.stream().map(row -> row.named(names)).toList())
                .orElseGet(
                    () -> SetOperations.unite(alike.stream().map(TypedQuery::query).toList())),
            types)
        .named(names);
  }

  /** The rows of queries that read no table, if they are all constants. */
  static Optional<Query> asTable(List<TypedQuery> rows) {
    boolean constant =
        rows.stream()
            .map(TypedQuery::query)
            .allMatch(
                row ->
                    row.mentions().equals(Query.ONE_ROW.mentions())
                        && row.conditions().isEmpty()
                        && !row.outputs().isEmpty()
                        && row.outputs().stream().allMatch(Expr.Literal.class::isInstance));
    return constant
        ? Optional.of(
            Query.constant(
                rows.stream().map(QueryAnalyzer::encode).toList(), rows.get(0).query().columns()))
        : Optional.empty();
  }

  private static Row encode(TypedQuery constants) {
    var row = new RowWriter();
    constants.query().outputs().forEach(value -> row.fields(((Expr.Literal) value).encoded()));
    return row.build();
  }
}
