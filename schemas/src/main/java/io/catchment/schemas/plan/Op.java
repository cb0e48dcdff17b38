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
  /** Gives no result, for the reason that is its argument. */
  FAIL,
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
  /** As {@link #ROUND}, towards 0. */
  TRUNC,
  /** Like {@link #LEAST}, passes over NULLs. */
  GREATEST,
  LEAST,
  CONCAT,
  LENGTH,
  /** Text, the length to give it, and what to fill it with. */
  PAD_LEFT,
  PAD_RIGHT,
  REPEAT,
  REVERSE,
  /** Text, the characters to replace, and their replacements. */
  TRANSLATE,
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
  /** The name of a unit, and two dates or times: how many whole units the second is later. */
  BETWEEN_TIMES,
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
          GREATEST,
          LEAST,
          REVERSE,
          TRANSLATE,
          CONCAT,
          LENGTH,
          POSITION ->
          true;
      default -> false;
    };
  }
}
