package io.catchment.jobs.input.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.debezium.relational.TableId;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one split remembers of a table as the first run found it. Flink CDC keeps a split's table id
 * for the life of the state, so all this is written into that.
 *
 * @param columns the types of the columns in use, by their numbers
 * @param scanned what the split's snapshot reads, if anything
 */
record Followed(Relation relation, Map<Integer, SqlType> columns, @Nullable Part scanned) {
  /** A split for each part that can be read in chunks, and at least one. */
  static List<Followed> splitsOf(Captured table) {
    Map<Integer, SqlType> columns =
        table.fields().stream().collect(toMap(Capture.Field::number, Capture.Field::type));
    List<Followed> splits =
        table.parts().stream()
            .filter(Capture::hasKey)
            .map(capture -> new Followed(table.relation(), columns, capture.part()))
            .toList();
    return splits.isEmpty() ? List.of(new Followed(table.relation(), columns, null)) : splits;
  }

  static Followed of(TableId id) {
    String[] parts = id.catalog().split("/", -1);
    return new Followed(
        new Relation(
            Long.parseLong(parts[0]),
            URLDecoder.decode(id.schema(), UTF_8),
            URLDecoder.decode(id.table(), UTF_8)),
        Stream.of(parts)
            .skip(2)
            .map(column -> column.split("_", -1))
            .collect(
                toMap(
                    numbers -> Integer.parseInt(numbers[0]),
                    numbers ->
                        new SqlType(Long.parseLong(numbers[1]), Integer.parseInt(numbers[2])))),
        parts[1].isEmpty() ? null : Part.parse(parts[1]));
  }

  /** Its form in a checkpoint, where Flink CDC joins the three names with dots and no quotes. */
  TableId id() {
    String types =
        columns.entrySet().stream()
            .map(c -> "/" + c.getKey() + "_" + c.getValue().oid() + "_" + c.getValue().modifier())
            .collect(joining());
    return new TableId(
        relation.oid() + "/" + (scanned == null ? "" : scanned.text()) + types,
        escape(relation.schema()),
        escape(relation.name()));
  }

  private static String escape(String name) {
    return URLEncoder.encode(name, UTF_8).replace(".", "%2E");
  }
}
