package io.catchment.schemas.rows;

/**
 * A signed change to a bag of rows, on its way to the operator that holds {@code key}.
 *
 * @param side which of that operator's inputs it belongs to: a join's side, a view, a holder
 * @param row the fields that are not in the key
 * @param weight how many copies come, or go if negative
 */
public record Delta(int side, Row key, Row row, long weight) {
  public Delta {
    if (weight == 0) {
      throw new IllegalArgumentException("a delta has a weight");
    }
  }
}
