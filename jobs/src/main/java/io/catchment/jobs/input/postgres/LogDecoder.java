package io.catchment.jobs.input.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catchment.jobs.input.postgres.Capture.Field;
import io.catchment.schemas.pipeline.Mistake;
import io.debezium.connector.base.ChangeEventQueue;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.MessageDecoderContext;
import io.debezium.connector.postgresql.connection.ReplicationStream.ReplicationMessageProcessor;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputMessageDecoder;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/**
 * Debezium's decoder, but for the message that describes a table. There Debezium garbles names that
 * are not ASCII, merges those that differ in case, and ignores the replica identity.
 */
final class LogDecoder extends PgOutputMessageDecoder {
  /** A column as the log describes it, which is as it was when the change was made. */
  private record Logged(boolean identity, String name, long type, int modifier) {}

  private static final int MOST_QUEUED_BYTES = 8 << 20;

  private final ChangeEventQueue<?> queue;
  private final PostgresSchema schema;
  private final Selection selection;
  private final Catalog catalog;
  private final Watch watch;
  private final List<Capture> tables;
  private final UnaryOperator<ChainedLogicalStreamBuilder> options;

  /** Each shape that a table has had, since earlier rows may still wait in Debezium's queue. */
  private final List<Capture> shapes = new CopyOnWriteArrayList<>();

  private final AtomicBoolean stranger = new AtomicBoolean();
  private long bytesSinceEmpty;

  /**
   * @param options is applied just before the stream starts
   */
  LogDecoder(
      FetchContext context,
      Selection selection,
      Catalog catalog,
      Watch watch,
      List<Capture> tables,
      UnaryOperator<ChainedLogicalStreamBuilder> options) {
    super(
        new MessageDecoderContext(context.getDbzConnectorConfig(), context.getDatabaseSchema()),
        /* connection= */ null);
    queue = context.getQueue();
    schema = context.getDatabaseSchema();
    this.selection = selection;
    this.catalog = catalog;
    this.watch = watch;
    this.tables = tables;
    this.options = options;
  }

  /** The table that Debezium knows under this name. */
  Capture table(String name) {
    return shapes.get(Integer.parseInt(name));
  }

  boolean metStranger() {
    return stranger.getAndSet(false);
  }

  @Override
  public ChainedLogicalStreamBuilder optionsWithMetadata(
      ChainedLogicalStreamBuilder stream, Function<Integer, Boolean> serverIsAtLeast) {
    return options.apply(super.optionsWithMetadata(stream, serverIsAtLeast));
  }

  @Override
  public void processNotEmptyMessage(
      ByteBuffer message, ReplicationMessageProcessor processor, TypeRegistry types)
      throws SQLException, InterruptedException {
    awaitRoom(message.remaining());
    if (message.get(message.position()) != 'R') {
      super.processNotEmptyMessage(message, processor, types);
      return;
    }
    message.get();
    int oid = message.getInt();
    for (Capture table : tables) {
      if ((int) table.part().oid() == oid) {
        describe(oid, table, columns(message));
        return;
      }
    }
    stranger.set(true);
  }

  /** Debezium's queue counts rows, however large. Its own limit in bytes fails on Java 17. */
  private void awaitRoom(int bytes) throws InterruptedException {
    if (bytesSinceEmpty > MOST_QUEUED_BYTES) {
      while (queue.remainingCapacity() < queue.totalCapacity()) {
        Thread.sleep(1);
      }
      bytesSinceEmpty = 0;
    }
    bytesSinceEmpty += bytes;
  }

  private void describe(int oid, Capture table, List<Logged> columns) throws SQLException {
    List<Field> fields = new ArrayList<>();
    for (Field field : table.fields()) {
      fields.add(asLogged(field, columns, table.relation()));
    }
    Capture shape = table.withFields(fields);
    if (!shapes.contains(shape)) {
      if (!shape.equals(table)) {
        // Stops before a row of a wider type is rejected, unless the old type has been given back.
        watch.tables();
      }
      shapes.add(shape);
    }
    List<String> used = fields.stream().map(Field::name).toList();
    List<String> names = new ArrayList<>();
    for (Logged column : columns) {
      int field = used.indexOf(column.name());
      names.add(field < 0 ? "unused_" + names.size() : TextTable.column(field));
    }
    schema.applySchemaChangesForTable(
        oid, TextTable.of(TextTable.id(shapes.indexOf(shape)), names));
  }

  private Field asLogged(Field field, List<Logged> columns, Relation relation) throws SQLException {
    Logged column =
        columns.stream()
            .filter(candidate -> candidate.name().equals(field.name()))
            .findFirst()
            .orElseThrow(() -> altered(field, relation, "was dropped or renamed"));
    SqlType type = catalog.type(column.type(), column.modifier());
    if (!field.declared().stream().allMatch(type.form()::fits)) {
      throw altered(field, relation, "was given a type that does not fit its declared one");
    }
    if (field.key() && !column.identity()) {
      throw altered(field, relation, "tells rows apart, but left the replica identity");
    }
    return field.withType(type);
  }

  private Mistake altered(Field field, Relation relation, String how) {
    return selection.mistake(
        "column \"%s\" of %s %s, and the changes made since cannot be read. %s",
        field.name(), relation, how, Slot.START_AFRESH);
  }

  private static List<Logged> columns(ByteBuffer message) {
    name(message); // schema
    name(message); // table
    message.get(); // kind of replica identity
    List<Logged> columns = new ArrayList<>();
    for (int left = message.getShort(); left > 0; left--) {
      boolean identity = (message.get() & 1) != 0;
      columns.add(
          new Logged(
              identity, name(message), Integer.toUnsignedLong(message.getInt()), message.getInt()));
    }
    return columns;
  }

  private static String name(ByteBuffer message) {
    int length = 0;
    while (message.get(message.position() + length) != 0) {
      length++;
    }
    byte[] name = new byte[length];
    message.get(name).get();
    return new String(name, UTF_8);
  }
}
