package io.catchment.jobs.input.postgres;

import io.catchment.schemas.pipeline.Mistake;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The privileges that the user needs. Each check throws with the statement that grants one. */
record Rights(Selection selection, Session session) {
  /** Tries it, since hosted services grant the right through roles of their own. */
  void checkReplication() {
    try {
      Session.openForReplication(selection.server()).close();
    } catch (SQLException e) {
      if ("42501".equals(e.getSQLState())) {
        throw denied("read the log", "ALTER ROLE " + role() + " REPLICATION");
      }
      throw selection.mistake(
          "cannot connect to %s for replication. Check max_wal_senders, and that no pooler stands"
              + " in between. The driver says: %s",
          selection.server().host().address(), e.getMessage());
    }
  }

  void checkMessages() throws SQLException {
    List<String> functions =
        session.list(
            """
            SELECT oid::regprocedure FROM pg_proc
            WHERE proname = 'pg_logical_emit_message' AND proargtypes[2] = 'text'::regtype
              AND NOT has_function_privilege(oid, 'EXECUTE')
            """,
            row -> row.getString(1));
    if (!functions.isEmpty()) {
      throw denied("mark a position in the log", grant("EXECUTE ON FUNCTION " + functions.get(0)));
    }
  }

  void checkSchema(Relation relation) throws SQLException {
    if (!session.holds("SELECT has_schema_privilege(?::text, 'USAGE')", relation.schema())) {
      throw denied(
          "use schema \"" + relation.schema() + "\"",
          grant("USAGE ON SCHEMA " + Session.quote(relation.schema())));
    }
  }

  void checkRows(Relation relation) throws SQLException {
    if (session.holds("SELECT row_security_active(?::oid)", Long.toString(relation.oid()))) {
      throw selection.mistake(
          "row security would hide rows of %s from the snapshot. Run: ALTER ROLE %s BYPASSRLS;",
          relation, role());
    }
  }

  void checkColumns(Captured table) throws SQLException {
    List<String> columns =
        new ArrayList<>(table.fields().stream().map(Capture.Field::name).toList());
    if (table.parts().stream().anyMatch(capture -> capture.part().isPartition())) {
      columns.add("tableoid");
    }
    for (String column : columns) {
      if (!session.holds(
          "SELECT has_column_privilege(?::oid, ?::text, 'SELECT')",
          Long.toString(table.relation().oid()),
          column)) {
        throw denied(
            "read column \"%s\" of %s".formatted(column, table.relation()),
            grant("SELECT ON " + table.relation().sql()));
      }
    }
  }

  private Mistake denied(String what, String statement) {
    return selection.mistake(
        "user \"%s\" may not %s. Run: %s;", selection.server().user(), what, statement);
  }

  private String grant(String right) {
    return "GRANT " + right + " TO " + role();
  }

  private String role() {
    return Session.quote(selection.server().user());
  }
}
