package io.catchment.jobs.input.postgres;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The publication, named like the slot. It lists only the tables that are read: PostgreSQL refuses
 * updates and deletes on a published table that has no replica identity.
 */
record Publication(Selection selection, Session session) {
  /** Changes nothing, and throws unless {@link #publish} would succeed. */
  void checkCanPublish(List<Captured> captures) throws SQLException {
    List<Relation> missing = unpublished(captures);
    if (!missing.isEmpty() && !mayAdd(missing)) {
      throw selection.mistake(
          "user \"%s\" may not set up the publication \"%s\". As a superuser or the tables' owner,"
              + " run: %s;",
          selection.server().user(), name(), statementToAdd(missing));
    }
  }

  void publish(List<Captured> captures) throws SQLException {
    checkCanPublish(captures);
    List<Relation> missing = unpublished(captures);
    if (!missing.isEmpty()) {
      session.execute(statementToAdd(missing));
    }
  }

  void checkExists() throws SQLException {
    if (!exists()) {
      throw selection.mistake(
          "the publication \"%s\" is gone, and changes cannot be read without it. %s",
          name(), Slot.START_AFRESH);
    }
  }

  /** Whether it has the table, or some partition of it. */
  boolean lists(Relation relation) throws SQLException {
    return session.holds(
        """
        SELECT count(*) > 0 FROM pg_publication_tables p
          JOIN pg_namespace n ON n.nspname = p.schemaname
          JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = p.tablename
        WHERE p.pubname = ? AND ?::oid IN (SELECT c.oid UNION SELECT pg_partition_ancestors(c.oid))
        """,
        name(),
        Long.toString(relation.oid()));
  }

  /** The tables that it lacks. Throws if it has one, but would hold back some of its changes. */
  List<Relation> unpublished(List<Captured> captures) throws SQLException {
    if (session.holds(
        """
        SELECT count(*) > 0 FROM pg_publication
        WHERE pubname = ? AND NOT (pubinsert AND pubupdate AND pubdelete AND pubtruncate)
        """,
        name())) {
      throw selection.mistake(
          "the publication \"%s\" leaves out some kinds of change. Run: ALTER PUBLICATION %s SET"
              + " (publish = 'insert, update, delete, truncate');",
          name(), Session.quote(name()));
    }
    Map<Long, Listing> listings = listings().stream().collect(toMap(Listing::oid, l -> l));
    List<Relation> missing = new ArrayList<>();
    for (Captured table : captures) {
      boolean plain = table.parts().stream().anyMatch(capture -> !capture.part().isPartition());
      if (!plain && listings.containsKey(table.relation().oid())) {
        throw selection.mistake(
            "the publication \"%s\" does not say which partition of %s changes. Run: ALTER"
                + " PUBLICATION %s SET (publish_via_partition_root = false);",
            name(), table.relation(), Session.quote(name()));
      }
      boolean whole = !table.parts().isEmpty();
      for (Capture capture : table.parts()) {
        Listing listing = listings.get(capture.part().oid());
        if (listing == null) {
          whole = false;
        } else {
          checkWhole(listing, capture);
        }
      }
      if (!whole && (plain || !coversPartitionsOf(table.relation()))) {
        missing.add(table.relation());
      }
    }
    return missing;
  }

  /** Whichever they are at the moment. */
  private boolean coversPartitionsOf(Relation relation) throws SQLException {
    return session.holds(
        """
        SELECT count(*) > 0 FROM pg_publication p WHERE pubname = ?
          AND (puballtables OR p.oid IN (SELECT prpubid FROM pg_publication_rel WHERE prrelid = ?))
        """,
        name(),
        Long.toString(relation.oid()));
  }

  /**
   * @param columns empty if the server knows no column lists
   */
  private record Listing(long oid, boolean filtered, List<String> columns) {}

  /** Goes through JSON because rowfilter and attnames came with PostgreSQL 15. */
  private List<Listing> listings() throws SQLException {
    return session.list(
        """
        SELECT c.oid, to_jsonb(p) ->> 'rowfilter' IS NOT NULL,
          ARRAY(SELECT jsonb_array_elements_text(nullif(to_jsonb(p) -> 'attnames', 'null')))
        FROM pg_publication_tables p
          JOIN pg_namespace n ON n.nspname = p.schemaname
          JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = p.tablename
        WHERE p.pubname = ?
        """,
        row ->
            new Listing(
                row.getLong(1), row.getBoolean(2), List.of((String[]) row.getArray(3).getArray())),
        name());
  }

  private void checkWhole(Listing listing, Capture capture) {
    List<String> needed = capture.fields().stream().map(Capture.Field::name).toList();
    if (listing.filtered()
        || !(listing.columns().isEmpty() || listing.columns().containsAll(needed))) {
      throw selection.mistake(
          "the publication \"%1$s\" leaves out rows or columns of %2$s. Run: ALTER PUBLICATION"
              + " %3$s DROP TABLE %4$s; ALTER PUBLICATION %3$s ADD TABLE ONLY %4$s;",
          name(), capture.relation(), Session.quote(name()), capture.relation().sql());
    }
  }

  private boolean mayAdd(List<Relation> relations) throws SQLException {
    boolean mayChange =
        exists()
            ? session.holds(
                "SELECT pg_has_role(pubowner, 'USAGE') FROM pg_publication WHERE pubname = ?",
                name())
            : session.holds("SELECT has_database_privilege(current_database(), 'CREATE')");
    return mayChange
        && session.holds(
            "SELECT bool_and(pg_has_role(relowner, 'USAGE')) FROM pg_class WHERE oid = ANY (?)",
            relations.stream().map(r -> Long.toString(r.oid())).collect(joining(",", "{", "}")));
  }

  private String statementToAdd(List<Relation> relations) throws SQLException {
    String tables = relations.stream().map(r -> "ONLY " + r.sql()).collect(joining(", "));
    return exists()
        ? "ALTER PUBLICATION " + Session.quote(name()) + " ADD TABLE " + tables
        : "CREATE PUBLICATION " + Session.quote(name()) + " FOR TABLE " + tables;
  }

  private boolean exists() throws SQLException {
    return session.holds("SELECT count(*) > 0 FROM pg_publication WHERE pubname = ?", name());
  }

  private String name() {
    return selection.server().slot();
  }
}
