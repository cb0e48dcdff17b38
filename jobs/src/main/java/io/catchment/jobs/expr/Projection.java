package io.catchment.jobs.expr;

import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.rows.Fields;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import java.util.List;
import java.util.function.BiConsumer;

/** Does what a {@link Step.Compute} says to one row at a time. Not thread-safe. */
public final class Projection {
  private final Fields fields;
  private final Evaluator[] conditions;
  private final List<BiConsumer<Fields, RowWriter>> outputs;
  private final RowWriter writer = new RowWriter();

  public Projection(Step.Compute step) {
    this(step.input().columns().size(), step.conditions(), step.outputs());
  }

  /** For rows of this many fields. */
  public Projection(int width, List<Expr> conditions, List<Expr> outputs) {
    this.fields = new Fields(width);
    this.conditions = conditions.stream().map(Evaluator::of).toArray(Evaluator[]::new);
    this.outputs = outputs.stream().map(Projection::output).toList();
  }

  /** Turns to {@code row}, and says whether it passes the conditions. */
  public boolean select(Row row) {
    fields.of(row);
    for (Evaluator condition : conditions) {
      if (!condition.isTrue(fields)) {
        return false;
      }
    }
    return true;
  }

  /** A range of the selected row's outputs. */
  public Row outputs(int from, int to) {
    writer.truncate(0);
    for (int i = from; i < to; i++) {
      outputs.get(i).accept(fields, writer);
    }
    return writer.build();
  }

  public int width() {
    return outputs.size();
  }

  private static BiConsumer<Fields, RowWriter> output(Expr expr) {
    if (expr instanceof Expr.Ref ref) {
      return (row, writer) -> row.at(ref.index()).copyTo(writer);
    }
    Evaluator evaluator = Evaluator.of(expr);
    return (row, writer) -> writer.value(evaluator.evaluate(row));
  }
}
