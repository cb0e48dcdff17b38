package io.catchment.schemas.plan;

/** The operators that the planner reasons about. All others are an {@link Expr.Apply}. */
public enum Op {
  AND,
  OR,
  NOT,
  IS_NULL,
  IS_TRUE,
  EQUALS,
  NOT_EQUALS,
  LESS,
  LESS_OR_EQUAL,
  NOT_DISTINCT,
  /** A value, then the literals, none of them NULL, that it may equal. */
  IN,
  /** Text, pattern and escape character. */
  LIKE,
  /** Pairs of a condition and its result, then the result otherwise. */
  CASE,
  CAST,
  /** Gives no result, for the reason that is its argument. */
  FAIL,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  MODULO,
  NEGATE,
  /** Like {@link #LEAST}, passes over NULLs. */
  GREATEST,
  LEAST;

  /** Whether the operator gives a result for every argument. */
  public boolean isTotal() {
    return switch (this) {
      case AND,
          OR,
          NOT,
          IS_NULL,
          IS_TRUE,
          EQUALS,
          NOT_EQUALS,
          LESS,
          LESS_OR_EQUAL,
          NOT_DISTINCT,
          IN,
          LIKE,
          CASE,
          GREATEST,
          LEAST ->
          true;
      default -> false;
    };
  }
}
