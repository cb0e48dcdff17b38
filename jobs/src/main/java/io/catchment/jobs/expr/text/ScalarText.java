package io.catchment.jobs.expr.text;

import io.catchment.schemas.types.SqlType;
import io.catchment.schemas.types.ValueText;

/** Reads and prints values as PostgreSQL does. */
public final class ScalarText {
  private ScalarText() {}

  public static Object parse(String text, SqlType type) {
    return ValueText.parse(text, type.stored());
  }

  public static String print(Object value, SqlType type) {
    return ValueText.of(value);
  }
}
