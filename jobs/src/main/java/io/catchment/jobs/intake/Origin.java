package io.catchment.jobs.intake;

import io.catchment.jobs.input.Channel;
import io.catchment.schemas.pipeline.FileConnector;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.MySqlConnector;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.PhysicalTable;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The input and physical table within which a key identifies a row.
 *
 * <p>When a row's key changes, its unchanged large values must come from the old key, so an origin
 * whose rows can have such values is one shard of the mirror. Any other is spread by key.
 */
final class Origin {
  /** A stored format, and enough to load 120 subtasks evenly. */
  private static final int SPREAD = 2048;

  /**
   * A shard is sent and stored with every row, so it names its origin by this much of a SHA-256.
   */
  private static final int FINGERPRINT_BYTES = 12;

  private final String name;
  private final byte[] fingerprint;
  private final Row source;
  private final @Nullable Row[] shards;
  private final Supplier<ProblemReport> report;
  private boolean introduced;

  Origin(Input input, Table table, PhysicalTable physical, Channel channel) {
    String sourceName = table.sourceColumn() == null ? sourceName(input, physical, channel) : "";
    // An origin has one source, so files or topics that name different sources are different
    // origins.
    boolean byChannel =
        table.sourceColumn() == null && input.source().matches(".*\\{(file|topic)}.*");
    PhysicalTable folded =
        new PhysicalTable(physical.database(), physical.schema(), Names.fold(physical.table()));
    // The events of a file input have the file in place of a schema.
    this.name =
        input.name()
            + "/"
            + (input.connector() instanceof FileConnector
                ? physical.schema()
                : folded + (byChannel ? "@" + sourceName : within(input, channel, physical)));
    this.fingerprint = Arrays.copyOf(DigestUtils.sha256(name), FINGERPRINT_BYTES);
    this.source = Row.of(sourceName);
    this.report = () -> ProblemReport.ofRejectedRows(input, table, physical, channel);
    boolean wholeRows = input.wholeRows() || !input.events().format().isDebezium() || table.isBag();
    this.shards = new Row[wholeRows || !hasLargeValues(table) ? SPREAD : 1];
  }

  String name() {
    return name;
  }

  /** The source that the input names, as a row of one field. */
  Row source() {
    return source;
  }

  /** Must come with each event after which a row may be missing. Only the first call counts. */
  void introduceTo(Intake.Listener listener) {
    if (!introduced) {
      introduced = true;
      listener.mayLackRows(Row.of((Object) fingerprint), report.get());
    }
  }

  boolean isOneShard() {
    return shards.length == 1;
  }

  Row shardOf(Row key) {
    // Keys that differ only in their last byte stay together, so rows with rising ids are stored
    // side by side.
    return shard(
        isOneShard()
            ? 0
            : Math.floorMod(
                Row.hash(key.bytes(), Math.max(0, key.size() - 1)) >> 16, shards.length));
  }

  List<Row> shards() {
    return IntStream.range(0, shards.length).mapToObj(this::shard).toList();
  }

  private Row shard(int number) {
    Row shard = shards[number];
    if (shard == null) {
      shard = Row.of(fingerprint, number);
      shards[number] = shard;
    }
    return shard;
  }

  /** What people call a physical table of the input. */
  static String label(Input input, PhysicalTable physical, Channel channel) {
    return input.connector() instanceof FileConnector && physical.schema() != null
        ? physical.schema()
        : physical + within(input, channel, physical);
  }

  /** Null if the rows name their sources, or the input needs a part of the name that is unknown. */
  static @Nullable String sourceIfNamed(
      Input input, Table table, PhysicalTable physical, Channel channel) {
    try {
      return table.sourceColumn() == null ? sourceName(input, physical, channel) : null;
    } catch (BadValue unknown) {
      return null;
    }
  }

  /** A log that is not named after its database is that of one host. A partition has its number. */
  private static String within(Input input, Channel channel, PhysicalTable physical) {
    if (input.connector() instanceof MySqlConnector mysql) {
      return mysql.hasSeveralHosts() ? "@" + channel.name() : "";
    }
    return channel.kind() != Channel.Kind.LOG
        ? ""
        : (channel.name().equals(physical.database()) ? "" : "@" + channel.name())
            + (channel.partition() == 0 ? "" : "#" + Integer.toUnsignedString(channel.partition()));
  }

  private static boolean hasLargeValues(Table table) {
    return table.columns().stream()
        .filter(column -> !table.key().contains(column.name()))
        .anyMatch(
            column ->
                column.type().equals(ColumnType.STRING) || column.type().equals(ColumnType.BYTES));
  }

  private static String sourceName(Input input, PhysicalTable physical, Channel channel) {
    return Input.PLACEHOLDER
        .matcher(input.source())
        .replaceAll(
            placeholder -> {
              String value =
                  switch (placeholder.group(1)) {
                    case "database" -> physical.database();
                    case "schema" -> physical.schema();
                    case "table" -> physical.table();
                    case "file" ->
                        channel.name().replaceFirst(".*/", "").replaceFirst("\\.[^.]*$", "");
                    default -> channel.name();
                  };
              if (value == null) {
                throw new BadValue(
                    "the event names no "
                        + placeholder.group(1)
                        + ", which the input's \"source\" needs");
              }
              return Matcher.quoteReplacement(value);
            });
  }
}
