package io.catchment.jobs.expr;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.rows.Fields;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.Values;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.apache.calcite.DataContexts;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rex.RexExecutable;
import org.jspecify.annotations.Nullable;

/** Runs the code that Calcite wrote for one call of a library function. */
final class LibraryCall implements Evaluator {
  private final Expr.Library function;
  private final Evaluator[] args;
  private final @Nullable Object[] values;
  private final RexExecutable code;

  LibraryCall(Expr.Library function, Evaluator[] args) {
    this.function = function;
    this.args = args;
    this.values = new Object[args.length];
    this.code = new RexExecutable(function.code(), function.name());
    code.setDataContext(
        DataContexts.of(
            Map.of(
                "inputRecord",
                values,
                "timeZone",
                TimeZone.getTimeZone(ZoneOffset.UTC),
                "locale",
                Locale.US)));
  }

  @Override
  public @Nullable Object evaluate(Fields row) {
    for (int i = 0; i < args.length; i++) {
      values[i] = toCalcite(args[i].evaluate(row), function.args().get(i).type());
    }
    Object result;
    try {
      result = requireNonNull(code.execute())[0];
    } catch (RuntimeException e) {
      throw new BadValue(function.name() + " failed: " + e.getMessage());
    }
    return result == null ? null : fromCalcite(result);
  }

  private static @Nullable Object toCalcite(@Nullable Object value, ColumnType type) {
    if (value instanceof Long number && type.equals(ColumnType.INT)) {
      return number.intValue();
    }
    if (value instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC).toEpochMilli();
    }
    return value instanceof byte[] bytes ? new ByteString(bytes) : value;
  }

  private Object fromCalcite(Object result) {
    if (result instanceof Double number && !Double.isFinite(number)) {
      throw new BadValue(function.name() + " has no finite result for " + Arrays.toString(values));
    }
    if (result instanceof ByteString bytes) {
      return bytes.getBytes();
    }
    if (result instanceof Integer days && function.type().equals(ColumnType.DATE)) {
      return Values.fit(LocalDate.ofEpochDay(days), ColumnType.DATE);
    }
    return result instanceof Number ? Casts.cast(result, function.type()) : result;
  }
}
