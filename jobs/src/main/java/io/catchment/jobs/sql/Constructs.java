package io.catchment.jobs.sql;

import static java.util.Locale.ROOT;

import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Place;
import io.catchment.schemas.pipeline.Sql;
import java.util.EnumSet;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** Refuses the SQL that is not select-project-join, by its name and line. */
final class Constructs extends SqlBasicVisitor<Void> {
  private static final String ADVICE = "A view is SELECT, FROM, inner JOIN and WHERE.";

  private final Sql sql;

  private Constructs(Sql sql) {
    this.sql = sql;
  }

  static void check(SqlNode query, Sql sql) {
    new Constructs(sql).query(query);
  }

  static void checkExpression(SqlNode expression, Sql sql) {
    expression.accept(new Constructs(sql));
  }

  /** The select list of a query that has passed {@link #check}. */
  static SqlNodeList selectList(SqlNode query) {
    return query instanceof SqlWith with
        ? selectList(with.body)
        : ((SqlSelect) query).getSelectList();
  }

  private void query(SqlNode query) {
    if (query instanceof SqlWith with) {
      with.withList.forEach(item -> query(((SqlWithItem) item).query));
      query(with.body);
    } else if (query instanceof SqlSelect select) {
      select(select);
    } else if (query instanceof SqlOrderBy) {
      throw place(query)
          .mistake(
              "ORDER BY and LIMIT cannot be maintained: a view is a bag. Sort where you read it.");
    } else if (query.isA(SqlKind.QUERY)) {
      throw refuse(query, query.getKind().sql.replace('_', ' '));
    } else {
      throw place(query)
          .mistake("a view is a SELECT, not " + query.getKind().sql.replace('_', ' ') + ".");
    }
  }

  private void select(SqlSelect select) {
    if (select.isDistinct()) {
      throw refuse(select, "DISTINCT");
    }
    refuseIfPresent(select.getGroup(), "GROUP BY");
    refuseIfPresent(select.getHaving(), "HAVING");
    refuseIfPresent(select.getQualify(), "QUALIFY");
    if (select.getFrom() == null) {
      throw place(select).mistake("a SELECT needs a FROM that names a table.");
    }
    from(select.getFrom());
    select.getSelectList().accept(this);
    expression(select.getWhere());
  }

  private void from(SqlNode from) {
    if (from instanceof SqlJoin join) {
      if (join.isNatural()) {
        throw place(join)
            .mistake("NATURAL JOIN is not supported. Name the columns with USING or ON.");
      }
      if (!EnumSet.of(JoinType.INNER, JoinType.CROSS, JoinType.COMMA)
          .contains(join.getJoinType())) {
        throw refuse(join, join.getJoinType() + " JOIN");
      }
      from(join.getLeft());
      from(join.getRight());
      expression(join.getCondition());
    } else if (from.getKind() == SqlKind.AS) {
      from(((SqlCall) from).operand(0));
    } else if (from.isA(SqlKind.QUERY)) {
      query(from);
    } else if (!(from instanceof SqlIdentifier)) {
      throw refuse(from, from.getKind().sql.replace('_', ' '));
    }
  }

  private void expression(@Nullable SqlNode expression) {
    if (expression != null) {
      expression.accept(this);
    }
  }

  @Override
  public Void visit(SqlCall call) {
    if (call.isA(SqlKind.QUERY)) {
      throw refuse(call, "a subquery in an expression");
    }
    if (call.getKind() == SqlKind.OVER) {
      throw refuse(call, "a window function (OVER)");
    }
    String name = call.getOperator().getName().toUpperCase(ROOT);
    if (SqlStdOperatorTable.instance().getOperatorList().stream()
        .anyMatch(operator -> operator.isAggregator() && operator.getName().equals(name))) {
      throw refuse(call, "the aggregate " + name);
    }
    return super.visit(call);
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

  private void refuseIfPresent(@Nullable SqlNode clause, String construct) {
    if (clause != null) {
      throw refuse(clause, construct);
    }
  }

  private Mistake refuse(SqlNode at, String construct) {
    return place(at).unavailable(construct, ADVICE);
  }

  private Place place(SqlNode node) {
    return SqlErrors.place(sql, node.getParserPosition().getLineNum());
  }
}
