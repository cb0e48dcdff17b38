package io.catchment.jobs.expr.function;

import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.SqlType;
import org.jspecify.annotations.Nullable;

/** Keys for the types whose values do not compare as their bytes do. */
public final class SortKeys {
  private SortKeys() {}

  static Object identity(@Nullable Object value, SqlType type) {
    return new RowWriter().value(value).build();
  }
}
