package io.catchment.jobs.input.postgres;

import java.sql.SQLException;
import java.util.List;

/** What the system tables say about the user's tables. */
record Catalog(Session session) {
  /**
   * @param fullIdentity whether the log holds the whole old row of an update or delete
   * @param hidesRows whether row security applies to the session's user
   * @param keys the unique indexes that tell all rows apart at every moment
   */
  record Definition(
      boolean partitioned,
      boolean logged,
      boolean fullIdentity,
      boolean hidesRows,
      List<Attribute> attributes,
      List<UniqueIndex> keys) {}

  record Attribute(String name, long type, String typeName, boolean generated, boolean readable) {}

  /**
   * @param identity whether the log names an old row by these columns
   */
  record UniqueIndex(List<String> columns, boolean identity) {}

  List<Relation> relations() throws SQLException {
    return session.list(
        """
        SELECT c.oid, n.nspname, c.relname
        FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE c.relkind IN ('r', 'p') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
        ORDER BY 2, 3
        """,
        row -> new Relation(row.getLong(1), row.getString(2), row.getString(3)));
  }

  Definition define(Relation relation) throws SQLException {
    String oid = Long.toString(relation.oid());
    List<Attribute> attributes = attributes(oid);
    List<UniqueIndex> keys = keys(oid);
    return session
        .list(
            """
            SELECT relkind = 'p', relpersistence = 'p', relreplident = 'f', row_security_active(oid)
            FROM pg_class WHERE oid = ?
            """,
            row ->
                new Definition(
                    row.getBoolean(1),
                    row.getBoolean(2),
                    row.getBoolean(3),
                    row.getBoolean(4),
                    attributes,
                    keys),
            oid)
        .stream()
        .findFirst()
        .orElseThrow(() -> new SQLException("table " + relation + " has just been dropped"));
  }

  /** A domain has the form of the type that it restricts. */
  Form form(long type) throws SQLException {
    Form form = Form.of(type);
    if (form != Form.OTHER) {
      return form;
    }
    List<Long> base =
        session.list(
            "SELECT typbasetype FROM pg_type WHERE oid = ? AND typtype = 'd'",
            row -> row.getLong(1),
            Long.toString(type));
    return base.isEmpty() ? form : form(base.get(0));
  }

  private List<Attribute> attributes(String oid) throws SQLException {
    return session.list(
        """
        SELECT attname, atttypid, format_type(atttypid, atttypmod), attgenerated <> '',
          has_column_privilege(attrelid, attnum, 'SELECT')
        FROM pg_attribute WHERE attrelid = ? AND attnum > 0 AND NOT attisdropped ORDER BY attnum
        """,
        row ->
            new Attribute(
                row.getString(1),
                row.getLong(2),
                row.getString(3),
                row.getBoolean(4),
                row.getBoolean(5)),
        oid);
  }

  private List<UniqueIndex> keys(String oid) throws SQLException {
    return session.list(
        """
        SELECT array_agg(a.attname::text ORDER BY k.place),
          bool_or(c.relreplident = 'd' AND i.indisprimary OR c.relreplident = 'i' AND i.indisreplident)
        FROM pg_index i
          JOIN pg_class c ON c.oid = i.indrelid
          CROSS JOIN unnest(i.indkey::int2[]) WITH ORDINALITY k(attnum, place)
          JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.attnum
        WHERE c.oid = ? AND i.indisunique AND i.indimmediate AND i.indisvalid
          AND i.indpred IS NULL AND i.indexprs IS NULL AND k.place <= i.indnkeyatts
        GROUP BY i.indexrelid HAVING bool_and(a.attnotnull)
        ORDER BY 2 DESC, i.indexrelid
        """,
        row -> new UniqueIndex(List.of((String[]) row.getArray(1).getArray()), row.getBoolean(2)),
        oid);
  }
}
