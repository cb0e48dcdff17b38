package io.catchment.schemas.pipeline;

import io.catchment.schemas.types.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline file says of a column after its name. Its text reads back as an equal value.
 *
 * @param generated the expression that gives its value; null if events do
 */
public record ColumnDeclaration(SqlType type, @Nullable String generated) {
  /**
   * Reads text such as {@code VARCHAR(9) COLLATE utf8mb4_bin}.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static ColumnDeclaration parse(String text) {
    return new DeclarationParser(text).declaration();
  }

  @Override
  public String toString() {
    return generated == null ? type.toString() : type + " GENERATED ALWAYS AS (" + generated + ")";
  }
}
