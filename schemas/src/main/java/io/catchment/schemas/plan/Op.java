package io.catchment.schemas.plan;

/** The operators and functions whose meaning Catchment fixes itself. */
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
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  MODULO,
  NEGATE,
  ABS,
  FLOOR,
  CEIL,
  /** A number, and how many decimals to keep. */
  ROUND,
  CONCAT,
  LENGTH,
  /** Text, the position to start at, and maybe a length. */
  SUBSTRING,
  LEFT,
  RIGHT,
  /** The text to look for, and the text to look in. */
  POSITION,
  /** The name of a field, and a date or time. */
  EXTRACT,
  /** The name of a unit, and a date or time. */
  TRUNCATE,
  ADD_MONTHS,
  ADD_MILLIS;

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
          CONCAT,
          LENGTH,
          POSITION ->
          true;
      default -> false;
    };
  }
}
