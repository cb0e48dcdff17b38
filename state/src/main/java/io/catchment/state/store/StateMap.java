package io.catchment.state.store;

import io.catchment.schemas.rows.Row;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stored map that may be larger than the heap. While it is iterated, it may change only through
 * {@link Map.Entry#setValue}.
 */
public interface StateMap extends Iterable<Map.Entry<Row, Row>> {
  @Nullable Row get(Row member);

  void put(Row member, Row value);

  void remove(Row member);

  void clear();

  default boolean isEmpty() {
    return !iterator().hasNext();
  }

  /** For a state map of counts, in which none is 0: adds to a member's count, and gives the sum. */
  default long count(Row member, long more) {
    Row before = get(member);
    long count = Math.addExact(before == null ? 0 : before.reader().integer(), more);
    if (more != 0 && count == 0) {
      remove(member);
    } else if (more != 0) {
      put(member, Row.of(count));
    }
    return count;
  }

  /** As {@link #count}, where what leaves may have come before such things were counted. */
  default long countNotBelowZero(Row member, long more) {
    Row before = get(member);
    return count(member, Math.max(more, before == null ? 0 : -before.reader().integer()));
  }
}
