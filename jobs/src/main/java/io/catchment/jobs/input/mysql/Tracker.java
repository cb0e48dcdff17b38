package io.catchment.jobs.input.mysql;

import static java.util.Objects.requireNonNull;

import io.catchment.jobs.input.mysql.Progress.Followed;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows the wanted tables as they are defined at the place in the log that is being read. */
final class Tracker {
  private static final Pattern FOREIGN_KEY =
      Pattern.compile("(?is)\\bON\\s+(DELETE|UPDATE)\\s+(CASCADE|SET\\s+NULL)");

  private final Selection selection;
  private final Catalog catalog;
  private final Map<TableName, Followed> tables = new HashMap<>();
  private Progress progress;

  Tracker(Selection selection, Catalog catalog, Progress progress) {
    this.selection = selection;
    this.catalog = catalog;
    this.progress = progress;
    progress.tables().forEach(table -> tables.put(table.name(), table));
  }

  Progress progress(LogPosition position, long fileBegan) {
    return progress.at(position, fileBegan);
  }

  boolean follows(TableName name) {
    return tables.containsKey(name);
  }

  /** Null unless the table is followed, and its snapshot lacks what the log has at this place. */
  @Nullable Capture live(TableName name, LogPosition at) {
    Followed table = tables.get(name);
    return table != null && at.isAfter(table.since()) ? table.capture() : null;
  }

  /**
   * Throws a {@link Gap} if the snapshot of a live table may already hold a change at this place.
   */
  void checkIsNew(TableName name, LogPosition at) {
    if (!at.isAfter(requireNonNull(tables.get(name)).until())) {
      throw new Gap("it has no key, and was written to just as its reading began");
    }
  }

  /** For a change that may have been to any table. */
  void loseAll(String reason, LogPosition at, Transaction transaction) {
    tables.keySet().stream()
        .filter(name -> live(name, at) != null)
        .forEach(name -> transaction.gaps().put(name, reason));
  }

  /** Notes the wanted tables that exist now and are not followed. */
  void discover(Transaction transaction) throws SQLException {
    for (TableName name : catalog.tables()) {
      noteIfNew(name, transaction);
    }
  }

  /** Whether the server still has just the columns that the table is known by. */
  boolean isCurrent(Capture table) throws SQLException {
    Capture now = inspect(table);
    return now != null && now.columns().equals(table.columns());
  }

  void apply(Statement statement, LogPosition at, Change.Stamp stamp, Transaction transaction)
      throws SQLException {
    if (statement.kind() == Statement.Kind.GRANT) {
      discover(transaction);
    }
    for (TableName name : subjects(statement)) {
      Capture table = live(name, at);
      if (table != null) {
        try {
          checkIsNew(name, at);
          apply(statement, table, stamp, transaction);
        } catch (Gap gap) {
          transaction.gaps().put(name, String.valueOf(gap.getMessage()));
        }
      } else if (statement.kind().mayCreate()) {
        noteIfNew(name, transaction);
      }
    }
  }

  private List<TableName> subjects(Statement statement) {
    if (statement.kind() == Statement.Kind.DROP_DATABASE) {
      String database = catalog.name(statement.detail(), "").database();
      return tables.keySet().stream().filter(name -> name.database().equals(database)).toList();
    }
    return statement.tables().stream()
        .map(name -> catalog.name(name.database(), name.table()))
        .distinct()
        .toList();
  }

  private void apply(
      Statement statement, Capture table, Change.Stamp stamp, Transaction transaction)
      throws SQLException {
    switch (statement.kind()) {
      case TRUNCATE -> Change.truncation(table).addTo(transaction.events(), stamp);
      case DROP, DROP_DATABASE -> {
        transaction.warn(
            selection.say(
                "table %s was dropped. Its rows stay as they were last read.", table.name()));
        tables.remove(table.name());
        progress = progress.without(table.name());
      }
      case ALTER -> alter(statement.detail(), table);
      case CREATE, RENAME -> throw new Gap("it was replaced");
      case REWRITE -> throw new Gap("an ALTER TABLE changed its rows");
      case WRITE -> throw new Gap("a session changed it with a binlog_format other than ROW");
      default -> {}
    }
  }

  private void alter(String clauses, Capture table) throws SQLException {
    Capture altered = Alteration.apply(clauses, table);
    Capture now = inspect(table); // throws if, say, its key is no longer unique
    if (FOREIGN_KEY.matcher(clauses).find()) { // which may have come and gone by now
      throw new Gap("a foreign key may have changed its rows");
    }
    if (now != null
        && !now.columns().equals(altered.columns())
        && Set.copyOf(now.columns()).equals(Set.copyOf(altered.columns()))) {
      throw new Gap("its columns were reordered");
    }
    Followed before = requireNonNull(tables.get(table.name()));
    var followed = new Followed(altered, before.since(), before.until());
    tables.put(table.name(), followed);
    progress = progress.with(followed);
  }

  private @Nullable Capture inspect(Capture table) throws SQLException {
    catalog.session().begin();
    boolean readable = catalog.access(table.name()) == Catalog.Access.GRANTED;
    Capture now = readable ? selection.capture(table.name(), catalog, table) : null;
    catalog.session().commit();
    return now;
  }

  private void noteIfNew(TableName name, Transaction transaction) throws SQLException {
    if (!follows(name) && selection.wants(name) && catalog.access(name) != Catalog.Access.MISSING) {
      transaction.gaps().put(name, "");
    }
  }
}
