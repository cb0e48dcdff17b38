package io.catchment.jobs.sql;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;

/**
 * A subquery as a function. Its operands are the values that it is compared with, and then its
 * parameters: the columns of the queries around it that it reads. Inside {@link #query}, a
 * parameter is a {@link RexDynamicParam}.
 */
final class SubqueryCall extends SqlSpecialOperator {
  /** What is asked of the subquery's rows. */
  enum Use {
    SCALAR,
    EXISTS,
    /** Whether the comparison holds for some row. IN and ALL come down to it. */
    SOME
  }

  final Use use;
  final RelNode query;
  final SqlKind comparison;

  /** Takes a name that no other has, since Calcite tells operators apart by name. */
  SubqueryCall(String name, Use use, RelNode query, SqlKind comparison) {
    super(name, SqlKind.OTHER_FUNCTION);
    this.use = use;
    this.query = query;
    this.comparison = comparison;
  }

  /** How many operands come before the parameters. */
  int compared() {
    return use == Use.SOME ? query.getRowType().getFieldCount() : 0;
  }

  /** Whether the expression calls one. */
  static boolean isIn(RexNode node) {
    return node instanceof RexCall call
        && (call.getOperator() instanceof SubqueryCall
            || call.getOperands().stream().anyMatch(SubqueryCall::isIn));
  }
}
