package io.catchment.jobs.input.mysql;

import static java.util.Objects.requireNonNull;

import io.catchment.jobs.input.mysql.TableState.Followed;
import io.catchment.jobs.input.mysql.TableState.Stage;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps the wanted tables as they are defined at the place in the log that is being read. */
final class Tracker {
  /** What may change rows with no event, and may have been taken back by now. */
  private static final Pattern UNLOGGED_EFFECT =
      Pattern.compile(
          "(?is)\\bON\\s+(DELETE|UPDATE)\\s+(CASCADE|SET\\s+NULL)|\\bPRIMARY\\s+KEY\\b"
              + "|\\bENGINE\\s*=\\s*+(?!\\W?InnoDB)");

  private final Selection selection;
  private final Catalog catalog;
  private final TableStates tables;

  Tracker(Selection selection, Catalog catalog, TableStates tables) {
    this.selection = selection;
    this.catalog = catalog;
    this.tables = tables;
  }

  boolean wants(TableName name) {
    return tables.get(name) != null || selection.wants(name);
  }

  /** Null unless the table is followed, and its snapshot lacks what the log has at this place. */
  @Nullable Capture live(TableName name, LogPosition at) {
    Followed table = followed(name);
    return table != null && at.isAfter(table.since()) ? table.capture() : null;
  }

  private @Nullable Followed followed(TableName name) {
    TableState table = tables.get(name);
    return table == null ? null : table.followed();
  }

  /**
   * Throws a {@link Gap} if the snapshot of a live table may already hold a change at this place.
   */
  void checkIsNew(TableName name, LogPosition at) {
    if (!at.isAfter(requireNonNull(followed(name)).until())) {
      throw new Gap("it has no key, and was written to just as its reading began");
    }
  }

  /** For a change that may have been to any table. */
  void loseAll(String reason, LogPosition at, Transaction transaction) {
    tables.list().stream()
        .map(TableState::name)
        .filter(name -> live(name, at) != null)
        .forEach(name -> transaction.gaps().put(name, reason));
  }

  /** Whether the server still has just the columns that the table is known by. */
  boolean isCurrent(Capture table) throws SQLException {
    Capture now = inspect(table);
    return now != null && now.columns().equals(table.columns());
  }

  void apply(Statement statement, LogPosition at, Change.Stamp stamp, Transaction transaction)
      throws SQLException {
    List<TableName> subjects = subjects(statement);
    for (TableName name : subjects.stream().distinct().toList()) {
      TableState state = tables.get(name);
      Capture table = live(name, at);
      if (table == null && followed(name) != null) {
        continue; // it was read after this statement
      }
      if (statement.kind().removes(name, subjects)) {
        if (state != null) {
          tables.drop(name, transaction.events());
        }
      } else if (table != null) {
        try {
          checkIsNew(name, at);
          apply(statement, table, stamp, transaction);
        } catch (Gap gap) {
          transaction.gaps().put(name, String.valueOf(gap.getMessage()));
        }
      } else if (statement.kind().mayCreate()
          && wants(name)
          && (state == null || state.stage() != Stage.QUEUED)) {
        transaction.gaps().put(name, "it is new");
      }
    }
  }

  private List<TableName> subjects(Statement statement) {
    if (statement.kind() == Statement.Kind.DROP_DATABASE) {
      String database = catalog.name(statement.detail(), "").database();
      return tables.list().stream()
          .map(TableState::name)
          .filter(name -> name.database().equals(database))
          .toList();
    }
    return statement.tables().stream()
        .map(name -> catalog.name(name.database(), name.table()))
        .toList();
  }

  private void apply(
      Statement statement, Capture table, Change.Stamp stamp, Transaction transaction)
      throws SQLException {
    switch (statement.kind()) {
      case TRUNCATE -> Change.truncation(table).addTo(transaction.events(), stamp);
      case ALTER -> alter(statement.detail(), table);
      case CREATE, RENAME -> throw new Gap("it was replaced");
      case REWRITE -> throw new Gap("an ALTER TABLE changed its rows");
      case WRITE -> throw new Gap("a session changed it with a binlog_format other than ROW");
      default -> {}
    }
  }

  private void alter(String clauses, Capture table) throws SQLException {
    Capture altered = Alteration.apply(clauses, table);
    if (table.generated()) {
      throw new Gap("an ALTER TABLE may have computed its generated columns anew");
    }
    if (UNLOGGED_EFFECT.matcher(clauses).find() || namesAnIndex(clauses, table.indexes())) {
      throw new Gap("a change of its keys or engine may have changed its rows");
    }
    Capture now = inspect(table);
    if (now != null
        && !now.columns().equals(altered.columns())
        && Set.copyOf(now.columns()).equals(Set.copyOf(altered.columns()))) {
      throw new Gap("its columns were reordered");
    }
    TableState state = requireNonNull(tables.get(table.name()));
    Followed before = requireNonNull(state.followed());
    tables.put(state.following(new Followed(altered, before.since(), before.until())));
  }

  /** While the index of a key is away, two rows may share that key. */
  private static boolean namesAnIndex(String clauses, List<String> indexes) {
    for (var words = new Words(clauses); words.hasNext(); ) {
      if (List.of("INDEX", "KEY", "CONSTRAINT").contains(words.next())) {
        words.take("IF", "EXISTS");
        if (indexes.stream().anyMatch(words.identifier()::equalsIgnoreCase)) {
          return true;
        }
      }
    }
    return false;
  }

  private @Nullable Capture inspect(Capture table) throws SQLException {
    try {
      return selection.peek(table.name(), catalog);
    } catch (Unfit e) { // say, its key is no longer unique
      throw new Gap("it was altered");
    }
  }
}
