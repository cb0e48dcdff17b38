package io.catchment.jobs.sql;

import static java.util.Locale.ROOT;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Place;
import io.catchment.schemas.pipeline.Sql;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** Refuses the SQL that cannot be maintained, by its name and line. */
final class Constructs extends SqlBasicVisitor<Void> {
  private static final Set<String> AGGREGATES =
      Set.of("COUNT", "SUM", "AVG", "MIN", "MAX", "EVERY", "BOOL_AND", "BOOL_OR");

  private static final Set<String> ALL_AGGREGATES =
      Validator.OPERATORS.getOperatorList().stream()
          .filter(operator -> operator.isAggregator() && operator instanceof SqlFunction)
          .map(SqlOperator::getName)
          .collect(toSet());

  private final Sql sql;
  private final boolean isQuery;

  private Constructs(Sql sql, boolean isQuery) {
    this.sql = sql;
    this.isQuery = isQuery;
  }

  static void check(SqlNode query, Sql sql) {
    new Constructs(sql, true).query(query);
  }

  /** For an expression over one row. */
  static void checkExpression(SqlNode expression, Sql sql) {
    expression.accept(new Constructs(sql, false));
  }

  /**
   * The select list that names the columns of a query that has passed {@link #check}. VALUES has
   * none.
   */
  static List<SqlNode> selectList(SqlNode query) {
    if (query instanceof SqlSelect select) {
      return List.copyOf(select.getSelectList());
    }
    if (query instanceof SqlWith with) {
      return selectList(with.body);
    }
    return query.isA(SqlKind.SET_QUERY) ? selectList(((SqlCall) query).operand(0)) : List.of();
  }

  private void query(SqlNode query) {
    if (query instanceof SqlWith with) {
      for (SqlNode item : with.withList) {
        if (((SqlWithItem) item).recursive.booleanValue()) {
          throw refuse(item, "WITH RECURSIVE");
        }
        query(((SqlWithItem) item).query);
      }
      query(with.body);
    } else if (query instanceof SqlSelect select) {
      select(select);
    } else if (query instanceof SqlOrderBy) {
      throw place(query)
          .mistake(
              "ORDER BY and LIMIT cannot be maintained: a view is a bag. Sort where you read it.");
    } else if (query.isA(SqlKind.SET_QUERY)) {
      ((SqlCall) query).getOperandList().forEach(this::query);
    } else if (query.getKind() == SqlKind.VALUES) {
      ((SqlCall) query).getOperandList().forEach(this::expression);
    } else {
      throw place(query).mistake("a view is a SELECT, not " + name(query) + ".");
    }
  }

  private void select(SqlSelect select) {

    if (select.getQualify() != null) {
      throw refuse(select.getQualify(), "QUALIFY");
    }
    if (select.getFrom() != null) {
      from(select.getFrom());
    }
    Stream.of(select.getSelectList(), select.getWhere(), select.getGroup(), select.getHaving())
        .forEach(this::expression);
  }

  private void from(SqlNode from) {
    if (from instanceof SqlJoin join) {
      if (join.isNatural()) {
        throw place(join)
            .mistake("NATURAL JOIN is not supported. Name the columns with USING or ON.");
      }
      if (!EnumSet.of(
              JoinType.INNER,
              JoinType.CROSS,
              JoinType.COMMA,
              JoinType.LEFT,
              JoinType.RIGHT,
              JoinType.FULL)
          .contains(join.getJoinType())) {
        throw refuse(
            join, join.getJoinType().name().replace("_JOIN", "").replace('_', ' ') + " JOIN");
      }
      from(join.getLeft());
      from(join.getRight());
      expression(join.getCondition());
    } else if (from.getKind() == SqlKind.AS) {
      from(((SqlCall) from).operand(0));
    } else if (from.isA(SqlKind.QUERY)) {
      query(from);
    } else if (!(from instanceof SqlIdentifier)) {
      throw refuse(from, name(from));
    }
  }

  private void expression(@Nullable SqlNode expression) {
    if (expression != null) {
      expression.accept(this);
    }
  }

  @Override
  public Void visit(SqlCall call) {
    String name = call.getOperator().getName().toUpperCase(ROOT);
    boolean aggregates = ALL_AGGREGATES.contains(name) && call.getKind() != SqlKind.SOME;
    if (!isQuery && (aggregates || call.isA(SqlKind.QUERY))) {
      throw place(call)
          .mistake(
              "this is an expression over one row, so it cannot hold "
                  + (aggregates ? name : "a subquery")
                  + ". Use a view for that.");
    }
    if (call.isA(SqlKind.QUERY)) {
      query(call);
      return null;
    }
    if (aggregates && !AGGREGATES.contains(name)) {
      throw refuse(call, "the aggregate " + name);
    }
    if (Functions.isNotDeterministic(name)) {
      throw place(call).mistake(requireNonNull(Functions.notDeterministic(name).getMessage()));
    }
    return switch (call.getKind()) {
      case OVER -> throw refuse(call, "a window function (OVER)");
      case ROLLUP, CUBE, GROUPING_SETS, WITHIN_GROUP, WITHIN_DISTINCT, UNIQUE ->
          throw refuse(call, name(call));
      default -> super.visit(call);
    };
  }

  @Override
  public Void visit(SqlDynamicParam parameter) {
    throw place(parameter).mistake("a view has no parameters. Put a value in place of the ?.");
  }

  @Override
  public Void visit(SqlDataTypeSpec type) {
    if (type.getTypeNameSpec() instanceof SqlBasicTypeNameSpec name
        && name.getTypeName().getSimple().equals("DECIMAL")
        && name.getPrecision() < 0) {
      throw place(type).mistake("give DECIMAL its digits and decimals, such as DECIMAL(18,4).");
    }
    return super.visit(type);
  }

  private static String name(SqlNode construct) {
    return construct.getKind().sql.replace('_', ' ');
  }

  private Mistake refuse(SqlNode at, String construct) {
    return place(at).mistake(requireNonNull(new Unsupported(construct).getMessage()));
  }

  private Place place(SqlNode node) {
    return SqlErrors.place(sql, node.getParserPosition().getLineNum());
  }
}
