package io.catchment.state.mirror;

import io.catchment.schemas.rows.Row;
import java.util.BitSet;

/**
 * What an input says about a row. Events of one shard must arrive in the order of their input.
 *
 * <p>A shard is all or part of one origin. A key is unique within its origin.
 */
public sealed interface RowEvent {
  Row shard();

  /** This is the row now. */
  record Put(Row shard, Row key, Row row) implements RowEvent {}

  /**
   * This is the row now, but for some fields that are as they were.
   *
   * @param unchanged the positions of the fields to take from the earlier version
   * @param earlierKey the key of that version
   * @param handedOver whether that version leaves by a {@link HandOver}, which may come later
   * @param complaint what to report if there is no earlier version
   */
  record Patch(
      Row shard,
      Row key,
      Row row,
      BitSet unchanged,
      Row earlierKey,
      boolean handedOver,
      Row complaint)
      implements RowEvent {}

  /** The row is gone. */
  record Delete(Row shard, Row key) implements RowEvent {}

  /** The row is gone from this key, and another event brings it to {@code newKey}. */
  record HandOver(Row shard, Row key, Row newKey) implements RowEvent {}

  /** All rows of the shard are gone. */
  record Truncate(Row shard) implements RowEvent {}
}
