package io.catchment.jobs.input.mysql;

import io.catchment.jobs.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * How far one host has been read. It is stored as JSON, under the names of its components.
 *
 * @param splitId the host; empty if the input has only one
 * @param owner see {@link BinaryLog#owner}
 * @param position between two transactions; all before it have been read
 * @param fileBegan when the position's file was begun, which tells it from a later one of that
 *     name; 0 until it has been opened
 * @param tables as they were defined at the position, or at their own {@code since} if later
 * @param unread the tables that the first snapshot has yet to finish
 * @param from where the next chunk of the first of those starts; null for the whole table
 */
record Progress(
    String splitId,
    String owner,
    LogPosition position,
    long fileBegan,
    List<Followed> tables,
    List<TableName> unread,
    @Nullable String from)
    implements SourceSplit {

  /**
   * @param since the table's snapshot holds all that the log has up to here
   * @param until whether it holds what lies between the two is unknown, and matters, as in a bag
   */
  record Followed(Capture capture, LogPosition since, LogPosition until) {
    TableName name() {
      return capture.name();
    }
  }

  Progress at(LogPosition later, long began) {
    return new Progress(splitId, owner, later, began, tables, unread, from);
  }

  Progress scanning(List<TableName> rest, @Nullable String bound) {
    return new Progress(splitId, owner, position, fileBegan, tables, List.copyOf(rest), bound);
  }

  @Nullable Followed table(TableName name) {
    return tables.stream().filter(table -> table.name().equals(name)).findFirst().orElse(null);
  }

  Progress with(Followed table) {
    return withTables(Stream.concat(without(table.name()).tables.stream(), Stream.of(table)));
  }

  Progress without(TableName name) {
    return withTables(tables.stream().filter(table -> !table.name().equals(name)));
  }

  private Progress withTables(Stream<Followed> others) {
    return new Progress(splitId, owner, position, fileBegan, others.toList(), unread, from);
  }

  static final class Serializer implements SimpleVersionedSerializer<Progress> {
    private static final int VERSION = 1;

    @Override
    public int getVersion() {
      return VERSION;
    }

    @Override
    public byte[] serialize(Progress progress) throws IOException {
      return Json.MAPPER.writeValueAsBytes(progress);
    }

    @Override
    public Progress deserialize(int version, byte[] bytes) throws IOException {
      if (version != VERSION) {
        throw new IOException("the state of a mysql input has the unknown version " + version);
      }
      return Json.MAPPER.readValue(bytes, Progress.class);
    }
  }
}
