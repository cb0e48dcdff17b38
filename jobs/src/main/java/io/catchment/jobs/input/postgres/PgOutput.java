package io.catchment.jobs.input.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catchment.jobs.input.postgres.Capture.Field;
import io.catchment.jobs.input.postgres.Change.Op;
import io.catchment.schemas.pipeline.Mistake;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes version 1 of PostgreSQL's logical replication messages. */
final class PgOutput {
  private static final long EPOCH_MILLIS = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

  sealed interface Message {}

  record Begin(int transaction, long commitMillis) implements Message {}

  /** What a message does to the captured tables, which may be nothing. */
  record Changes(List<Change> changes) implements Message {}

  /**
   * @param end the position just after the commit
   */
  record Commit(long end) implements Message {}

  /** A column as the log describes it, which is as it was when the change was made. */
  private record Logged(boolean identity, String name, long type) {}

  /**
   * @param fieldOfColumn for each column of a tuple, its place in a row, or -1
   */
  private record Layout(Capture table, List<Integer> fieldOfColumn) {}

  private final Selection selection;
  private final Catalog catalog;
  private final Map<Integer, Capture> captures = new HashMap<>();
  private final Map<Integer, Layout> layouts = new HashMap<>();

  PgOutput(Selection selection, Catalog catalog, List<Capture> tables) {
    this.selection = selection;
    this.catalog = catalog;
    tables.forEach(table -> captures.put((int) table.relation().oid(), table));
  }

  Message decode(ByteBuffer message) throws SQLException {
    char kind = (char) message.get();
    return switch (kind) {
      case 'B' -> {
        message.getLong(); // where the commit starts
        long commitMillis = EPOCH_MILLIS + Math.floorDiv(message.getLong(), 1000);
        yield new Begin(message.getInt(), commitMillis);
      }
      case 'C' -> {
        message.get(); // flags
        message.getLong(); // where the commit starts
        yield new Commit(message.getLong());
      }
      case 'R' -> {
        describe(message);
        yield new Changes(List.of());
      }
      case 'I', 'U', 'D' -> {
        Layout layout = layouts.get(message.getInt());
        yield new Changes(layout == null ? List.of() : List.of(change(kind, layout, message)));
      }
      case 'T' -> new Changes(truncations(message));
      case 'O', 'Y' -> new Changes(List.of()); // a transaction's origin, a type's name
      default -> throw new SQLException("the log holds a message of unknown kind " + kind);
    };
  }

  private void describe(ByteBuffer message) throws SQLException {
    int oid = message.getInt();
    Capture table = captures.get(oid);
    if (table == null) {
      return;
    }
    name(message); // schema
    name(message); // table
    message.get(); // kind of replica identity
    List<Logged> columns = new ArrayList<>();
    for (int left = message.getShort(); left > 0; left--) {
      boolean identity = (message.get() & 1) != 0;
      columns.add(new Logged(identity, name(message), Integer.toUnsignedLong(message.getInt())));
      message.getInt(); // type modifier
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : table.fields()) {
      fields.add(asLogged(field, columns, table.relation()));
    }
    List<String> names = fields.stream().map(Field::name).toList();
    layouts.put(
        oid,
        new Layout(
            new Capture(table.relation(), fields, table.order()),
            columns.stream().map(column -> names.indexOf(column.name())).toList()));
  }

  private Field asLogged(Field field, List<Logged> columns, Relation relation) throws SQLException {
    Logged column =
        columns.stream()
            .filter(candidate -> candidate.name().equals(field.name()))
            .findFirst()
            .orElseThrow(() -> altered(field, relation, "was dropped or renamed"));
    Form form = catalog.form(column.type());
    if (!field.declared().stream().allMatch(form::fits)) {
      throw altered(field, relation, "was given a type that does not fit its declared one");
    }
    if (field.key() && !column.identity()) {
      throw altered(field, relation, "is in the key, but left the replica identity");
    }
    return field.withForm(form);
  }

  private Mistake altered(Field field, Relation relation, String how) {
    return selection.mistake(
        "column \"%s\" of %s %s, and the changes made since cannot be read. %s",
        field.name(), relation, how, Slot.START_AFRESH);
  }

  private static Change change(char kind, Layout layout, ByteBuffer message) {
    boolean startsWithNewRow = message.get() == 'N';
    @Nullable String[] first = row(layout, message);
    if (startsWithNewRow) {
      return new Change(layout.table(), kind == 'I' ? Op.INSERT : Op.UPDATE, null, first);
    }
    if (kind == 'D') {
      return new Change(layout.table(), Op.DELETE, first, null);
    }
    message.get(); // 'N'
    @Nullable String[] after = row(layout, message);
    // The old row has the large values of the key, and with REPLICA IDENTITY FULL all of them.
    for (int i = 0; i < after.length; i++) {
      if (Capture.UNCHANGED.equals(after[i]) && first[i] != null) {
        after[i] = first[i];
      }
    }
    return new Change(layout.table(), Op.UPDATE, first, after);
  }

  private List<Change> truncations(ByteBuffer message) {
    int count = message.getInt();
    message.get(); // options
    List<Change> changes = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Capture table = captures.get(message.getInt());
      if (table != null) {
        changes.add(new Change(table, Op.TRUNCATE, null, null));
      }
    }
    return changes;
  }

  private static @Nullable String[] row(Layout layout, ByteBuffer message) {
    @Nullable String[] row = new String[layout.table().fields().size()];
    int columns = message.getShort();
    for (int column = 0; column < columns; column++) {
      int field = layout.fieldOfColumn().get(column);
      byte kind = message.get();
      int length = kind == 't' ? message.getInt() : 0;
      if (field >= 0 && kind != 'n') {
        row[field] = kind == 'u' ? Capture.UNCHANGED : peek(message, length);
      }
      message.position(message.position() + length);
    }
    return row;
  }

  private static String name(ByteBuffer message) {
    int length = 0;
    while (message.get(message.position() + length) != 0) {
      length++;
    }
    String name = peek(message, length);
    message.position(message.position() + length + 1);
    return name;
  }

  private static String peek(ByteBuffer message, int length) {
    return new String(message.array(), message.arrayOffset() + message.position(), length, UTF_8);
  }
}
