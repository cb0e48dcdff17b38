package io.catchment.jobs.sql;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a column of an outer query in the select list or HAVING of a subquery that aggregates.
 * There it is a constant, but Calcite would want it in the GROUP BY.
 */
final class OuterColumn extends SqlSpecialOperator {
  final SqlIdentifier column;
  private final RelDataType type;

  private OuterColumn(SqlIdentifier column, RelDataType type) {
    super(column.toString(), SqlKind.OTHER);
    this.column = column;
    this.type = type;
  }

  /** Replaces the outer columns in an expression, in place where it can. */
  static SqlNode hide(SqlNode node, SelectScope scope) {
    if (node instanceof SqlIdentifier id
        && !id.isStar()
        && scope.getValidator().makeNullaryCall(id) == null) {
      return hide(id, scope);
    }
    if (node instanceof SqlNodeList list) {
      IntStream.range(0, list.size()).forEach(i -> list.set(i, hide(list.get(i), scope)));
    } else if (node instanceof SqlCall call
        && !call.isA(SqlKind.QUERY)
        && !call.getOperator().isAggregator()) {
      List<@Nullable SqlNode> operands = call.getOperandList();
      for (int i = 0; i < (call.getKind() == SqlKind.AS ? 1 : operands.size()); i++) {
        SqlNode operand = operands.get(i);
        if (operand != null) {
          call.setOperand(i, hide(operand, scope));
        }
      }
    }
    return node;
  }

  private static SqlNode hide(SqlIdentifier id, SelectScope scope) {
    SqlQualified found;
    try {
      found = scope.fullyQualify(id);
    } catch (CalciteException notPlainlyAColumn) {
      return id; // perhaps one of USING; validation will say if it is none at all
    }
    return scope.getChildren().contains(found.namespace)
        ? id
        : new OuterColumn(
                found.identifier, scope.getValidator().deriveType(scope, found.identifier))
            .createCall(id.getParserPosition());
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    return type;
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
    column.unparse(writer, leftPrecedence, rightPrecedence);
  }
}
