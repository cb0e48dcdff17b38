package io.catchment.jobs.input.postgres;

import io.debezium.connector.postgresql.SourceInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffset;

/** How far a split has been read, and the form that this takes in Flink CDC's state. */
sealed interface Progress {
  /**
   * Within a table's snapshot. It is kept as the split's lower bound.
   *
   * @param slotStart the position from which the log must be read to keep these rows true
   * @param lastKey of the last row that was read; empty before the first
   */
  record Page(long slotStart, List<String> lastKey) implements Progress {
    static Page of(Object[] bound) {
      List<String> parts = Arrays.stream(bound).map(String.class::cast).toList();
      return new Page(Long.parseLong(parts.get(0)), parts.subList(1, parts.size()));
    }

    Object[] bound() {
      return Stream.concat(Stream.of(Long.toString(slotStart)), lastKey.stream()).toArray();
    }
  }

  /**
   * Between two transactions of the log. A table's snapshot ends with one as its high watermark,
   * and Flink CDC starts the log at the lowest of those.
   *
   * @param lsn every commit before it has been read
   * @param settled whether the log has been read past its {@link Overlap} with the snapshot
   */
  record Position(long lsn, boolean settled) implements Progress {
    private static final String SETTLED = "settled";

    static Position of(Offset offset) {
      Map<String, String> parts = offset.getOffset();
      return new Position(
          Long.parseLong(parts.get(SourceInfo.LSN_KEY)), Boolean.parseBoolean(parts.get(SETTLED)));
    }

    Offset offset() {
      return PostgresOffset.of(Map.of(SourceInfo.LSN_KEY, lsn, SETTLED, settled));
    }
  }
}
