package io.catchment.jobs.input.postgres;

import static java.util.stream.Collectors.toMap;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** What the system tables say about the user's tables. */
record Catalog(Session session) {
  /**
   * @param fullIdentity whether the log holds the whole old row of an update or delete
   * @param keys the unique indexes that tell all rows apart at every moment
   * @param partitions those that hold rows, at any depth
   */
  record Definition(
      boolean partitioned,
      boolean logged,
      boolean fullIdentity,
      List<Attribute> attributes,
      List<UniqueIndex> keys,
      List<Partition> partitions) {}

  record Attribute(
      String name, int number, long type, int modifier, String typeName, boolean generated) {}

  record Partition(
      Relation relation,
      Part part,
      boolean logged,
      boolean fullIdentity,
      boolean defaultIdentity) {}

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

  /** For each partition's oid, that of the table which it is a partition of. */
  Map<Long, Long> parents() throws SQLException {
    return session
        .list(
            """
            SELECT inhrelid, inhparent FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
            WHERE c.relispartition
            """,
            row -> Map.entry(row.getLong(1), row.getLong(2)))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  Definition define(Relation relation) throws SQLException {
    String oid = Long.toString(relation.oid());
    List<Attribute> attributes = attributes(oid);
    List<UniqueIndex> keys = keys(oid);
    List<Partition> partitions = partitions(relation);
    return session
        .list(
            """
            SELECT relkind = 'p', relpersistence = 'p', relreplident = 'f'
            FROM pg_class WHERE oid = ?
            """,
            row ->
                new Definition(
                    row.getBoolean(1),
                    row.getBoolean(2),
                    row.getBoolean(3),
                    attributes,
                    keys,
                    partitions),
            oid)
        .stream()
        .findFirst()
        .orElseThrow(() -> new SQLException("table " + relation + " has just been dropped"));
  }

  /** A domain stands for the type that it restricts. */
  SqlType type(long oid, int modifier) throws SQLException {
    var type = new SqlType(oid, modifier);
    if (type.form() != Form.OTHER) {
      return type;
    }
    List<SqlType> base =
        session.list(
            "SELECT typbasetype, typtypmod FROM pg_type WHERE oid = ? AND typtype = 'd'",
            row -> new SqlType(row.getLong(1), row.getInt(2)),
            Long.toString(oid));
    return base.isEmpty() ? type : type(base.get(0).oid(), base.get(0).modifier());
  }

  /** A condition that the part's rows meet. Unlike the other queries, it may wait for a lock. */
  String bounds(Part part) throws SQLException {
    return part.isPartition()
        ? session.text(
            "SELECT coalesce(pg_get_partition_constraintdef(?::oid), 'true')",
            Long.toString(part.partition()))
        : "true";
  }

  /** Waits for those who are writing to the part. A commit is in the log before it is visible. */
  void awaitWriters(Part part) throws SQLException {
    String writers =
        "SELECT virtualtransaction FROM pg_locks WHERE relation = ? AND mode = 'RowExclusiveLock'";
    String oid = Long.toString(part.oid());
    List<String> waiting = session.list(writers, row -> row.getString(1), oid);
    while (!waiting.isEmpty()) {
      Session.pause();
      waiting.retainAll(session.list(writers, row -> row.getString(1), oid));
    }
  }

  private List<Attribute> attributes(String oid) throws SQLException {
    return session.list(
        """
        SELECT attname, attnum, atttypid, atttypmod, format_type(atttypid, atttypmod),
          attgenerated <> ''
        FROM pg_attribute WHERE attrelid = ? AND attnum > 0 AND NOT attisdropped ORDER BY attnum
        """,
        row ->
            new Attribute(
                row.getString(1),
                row.getInt(2),
                row.getLong(3),
                row.getInt(4),
                row.getString(5),
                row.getBoolean(6)),
        oid);
  }

  /** The transactions that attached a partition and its ancestors tell one stay from the next. */
  private List<Partition> partitions(Relation table) throws SQLException {
    return session.list(
        """
        WITH RECURSIVE below(oid, attachment) AS (
          SELECT oid, 0::bigint FROM pg_class WHERE oid = ? AND relkind = 'p'
          UNION ALL
          SELECT inhrelid, attachment + i.xmin::text::bigint
          FROM below JOIN pg_inherits i ON inhparent = below.oid)
        SELECT c.oid, nspname, relname, attachment, relkind = 'r' AND relpersistence = 'p',
          relreplident = 'f', relreplident = 'd'
        FROM below JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace
        WHERE relkind <> 'p' ORDER BY 1
        """,
        row ->
            new Partition(
                new Relation(row.getLong(1), row.getString(2), row.getString(3)),
                new Part(table.oid(), row.getLong(1), row.getLong(4)),
                row.getBoolean(5),
                row.getBoolean(6),
                row.getBoolean(7)),
        Long.toString(table.oid()));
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
