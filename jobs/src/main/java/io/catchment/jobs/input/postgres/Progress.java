package io.catchment.jobs.input.postgres;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.debezium.connector.postgresql.SourceInfo;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffset;
import org.jspecify.annotations.Nullable;

/** How far a split has been read, and the form that this takes in Flink CDC's state. */
sealed interface Progress {
  /**
   * Within a table's snapshot. It is kept as the split's lower bound.
   *
   * @param slotStart the position from which the log must be read to keep these rows true
   * @param from the value of the chunk column at which the rest starts; null for the whole table
   */
  record Chunk(long slotStart, @Nullable String from) implements Progress {
    static Chunk of(Object[] bound) {
      return new Chunk(
          Long.parseLong((String) bound[0]), bound.length > 1 ? (String) bound[1] : null);
    }

    Object[] bound() {
      return Stream.concat(Stream.of(Long.toString(slotStart)), Stream.ofNullable(from)).toArray();
    }
  }

  /**
   * Between two transactions of the log. A table's snapshot ends with one as its high watermark,
   * and Flink CDC starts the log at the lowest of those.
   *
   * @param lsn every commit before it has been read
   * @param settled whether the log has been read past its {@link Overlap} with the snapshot
   * @param parts those whose rows have been emitted; none until the log has been read
   */
  record Position(long lsn, boolean settled, Set<Part> parts) implements Progress {
    private static final String SETTLED = "settled";
    private static final String PARTS = "parts";

    static Position afterSnapshot(long slotStart) {
      return new Position(slotStart, false, Set.of());
    }

    static Position of(Offset offset) {
      Map<String, String> saved = offset.getOffset();
      return new Position(
          Long.parseLong(saved.get(SourceInfo.LSN_KEY)),
          Boolean.parseBoolean(saved.get(SETTLED)),
          Stream.of(StringUtils.split(saved.getOrDefault(PARTS, "")))
              .map(Part::parse)
              .collect(toSet()));
    }

    Offset offset() {
      String texts = parts.stream().map(Part::text).collect(joining(" "));
      return PostgresOffset.of(Map.of(SourceInfo.LSN_KEY, lsn, SETTLED, settled, PARTS, texts));
    }
  }
}
