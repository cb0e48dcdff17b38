package io.catchment.jobs.expr;

import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.rows.Fields;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.BadValue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A compiled expression. Not thread-safe. Throws {@link BadValue} where SQL raises an error. */
public interface Evaluator {
  @Nullable Object evaluate(Fields row);

  default boolean isTrue(Fields row) {
    return evaluate(row) instanceof Boolean truth && truth;
  }

  static Evaluator of(Expr expr) {
    return Compiler.compile(expr);
  }

  /** A condition over one field as a test of that field's value. A failure is not TRUE. */
  static Predicate<@Nullable Object> test(Expr condition) {
    Evaluator evaluator = of(condition);
    Fields fields = new Fields(1);
    RowWriter writer = new RowWriter();
    return value -> {
      try {
        return evaluator.isTrue(fields.of(writer.value(value).build()));
      } catch (BadValue e) {
        return false;
      }
    };
  }
}
