package io.catchment.jobs.sql;

import io.catchment.jobs.sql.Relation.Matched;
import io.catchment.schemas.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Translates a LEFT, RIGHT or FULL join. A subquery in its condition becomes one more column of the
 * side that it reads.
 */
final class OuterJoin extends RexShuttle {
  private final Join join;
  private final List<Scope> scopes;
  private final List<Integer> widths;
  private final List<List<RexNode>> columns = List.of(new ArrayList<>(), new ArrayList<>());

  /** For each field that the condition reads: its side, and its place there. */
  private final List<int[]> fields = new ArrayList<>();

  OuterJoin(Join join, Scope left, Scope right) {
    this.join = join;
    this.scopes = List.of(left, right);
    this.widths = join.getInputs().stream().map(side -> side.getRowType().getFieldCount()).toList();
    for (int side = 0; side < 2; side++) {
      for (RexNode column :
          join.getCluster().getRexBuilder().identityProjects(join.getInput(side).getRowType())) {
        add(side, column);
      }
    }
  }

  Query translate(Translator translator) {
    RexNode condition = join.getCondition().accept(this);
    int kept = join.getJoinType() == JoinRelType.RIGHT ? 1 : 0;
    Query first = scopes.get(kept).select(columns.get(kept));
    Query second = scopes.get(1 - kept).select(columns.get(1 - kept));
    List<Expr> pair =
        Expr.Ref.to(Stream.concat(first.columns().stream(), second.columns().stream()).toList(), 0);
    List<Expr> read =
        fields.stream()
            .map(at -> pair.get(at[1] + (at[0] == kept ? 0 : first.outputs().size())))
            .toList();
    Matched matched =
        new Matched(
            join.getJoinType() == JoinRelType.FULL ? Matched.Kind.FULL : Matched.Kind.LEFT,
            first,
            second,
            Conditions.conjuncts(
                translator
                    .expressions(join.getCluster().getRexBuilder(), read)
                    .translate(condition)),
            List.of());
    return QueryBuilder.of(matched).select(read.subList(0, widths.get(0) + widths.get(1)));
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (!(call.getOperator() instanceof SubqueryCall)) {
      return super.visitCall(call);
    }
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(call);
    int side = read.length() > widths.get(0) ? 1 : 0;
    if (side == 1 && read.nth(0) < widths.get(0)) {
      throw new Unsupported(
          "A subquery that reads both sides of an outer join, in its ON,",
          "Move it to WHERE, or into one side.");
    }
    add(side, RexUtil.shift(call, -side * widths.get(0)));
    return new RexInputRef(fields.size() - 1, call.getType());
  }

  private void add(int side, RexNode column) {
    fields.add(new int[] {side, columns.get(side).size()});
    columns.get(side).add(column);
  }
}
