package io.catchment.jobs.sql;

import io.catchment.jobs.expr.Casts;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Op;
import io.catchment.schemas.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.sql.SqlKind;

/**
 * UNION is DISTINCT over UNION ALL. INTERSECT and EXCEPT count each row's copies on either side,
 * and work out how many to give.
 */
final class SetOperations {
  private SetOperations() {}

  static Query of(SetOp operation, List<Query> branches) {
    List<ColumnType> types =
        IntStream.range(0, operation.getRowType().getFieldCount())
            .mapToObj(i -> typeOf(operation, branches, i))
            .toList();
    List<Query> alike = branches.stream().map(branch -> cast(branch, types)).toList();
    if (operation.kind == SqlKind.UNION) {
      Query all = unite(alike);
      return operation.all ? all : Aggregation.distinct(all);
    }
    return alike.stream().reduce((left, right) -> compare(operation, left, right)).orElseThrow();
  }

  private static Query unite(List<Query> branches) {
    List<Query> flat = new ArrayList<>();
    for (Query branch : branches) {
      Relation first = branch.mentions().get(0).relation();
      flat.addAll(
          first instanceof Relation.United united && branch.equals(QueryBuilder.of(united))
              ? united.parts()
              : List.of(branch));
    }
    return QueryBuilder.of(new Relation.United(flat));
  }

  private static Query compare(SetOp operation, Query left, Query right) {
    Expr no = Expr.Literal.of(null, ColumnType.BOOLEAN);
    Query both =
        unite(List.of(marked(left, Expr.Literal.TRUE, no), marked(right, no, Expr.Literal.TRUE)));
    List<Expr> fields = Expr.Ref.to(both.columns(), 0);
    Aggregation rows = new Aggregation(both, fields.subList(2, fields.size()));
    Expr onLeft = rows.count(fields.get(0), false);
    Expr onRight = rows.count(fields.get(1), false);
    if (!operation.all) {
      onLeft = least(onLeft, Expressions.number(1));
    }
    Expr copies =
        operation.kind == SqlKind.INTERSECT
            ? least(onLeft, onRight)
            : new Expr.Call(Op.SUBTRACT, List.of(onLeft, onRight), ColumnType.BIGINT);
    return QueryBuilder.of(
        new Relation.Repeated(
            rows.give(Stream.concat(Stream.of(copies), rows.key().stream()).toList())));
  }

  private static Expr least(Expr a, Expr b) {
    return Expr.choose(Expr.test(Op.LESS, a, b), a, b);
  }

  private static Query marked(Query side, Expr isLeft, Expr isRight) {
    return side.select(
        Stream.concat(Stream.of(isLeft, isRight), Expr.Ref.to(side.columns(), 0).stream())
            .toList());
  }

  /**
   * Some of our functions give a narrower type than Calcite expects, so its choice is the last
   * resort.
   */
  private static ColumnType typeOf(SetOp operation, List<Query> branches, int column) {
    ColumnType expected =
        SqlTypes.fromCalcite(operation.getRowType().getFieldList().get(column).getType());
    return branches.stream()
        .map(branch -> branch.outputs().get(column))
        .filter(output -> !(output instanceof Expr.Literal constant && constant.value() == null))
        .map(Expr::type)
        .reduce((a, b) -> Casts.commonType(a, b).orElse(expected))
        .orElse(expected);
  }

  private static Query cast(Query branch, List<ColumnType> types) {
    List<Expr> outputs =
        IntStream.range(0, types.size())
            .mapToObj(i -> Casts.to(types.get(i), branch.outputs().get(i)))
            .toList();
    return new Query(branch.mentions(), branch.conditions(), outputs, branch.names());
  }
}
