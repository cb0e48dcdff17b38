package io.catchment.jobs.input.postgres;

import static java.util.Objects.requireNonNullElse;

import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.PostgresConnector;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Finds what would keep the job from reading the database, without changing anything in it. */
record Preflight(Selection selection) {
  private static final int OLDEST_VERSION = 13;

  /** Returns warnings. */
  List<String> run(boolean resuming) {
    checkDatabaseName();
    try (Session session = connect()) {
      checkServer(session);
      checkReplicationRight();
      checkMessageRight(session);
      new Slot(selection, session).checkFree();
      if (resuming) {
        checkResumption(session);
        return List.of();
      }
      return checkFirstRun(session);
    } catch (SQLException e) {
      throw selection.mistake("cannot inspect %s: %s", address(), e.getMessage());
    }
  }

  private List<String> checkFirstRun(Session session) throws SQLException {
    List<Capture> captures = selection.captures(new Catalog(session));
    checkSchemaRights(session, captures);
    new Publication(selection, session).checkCanPublish(captures);
    if (new Slot(selection, session).exists()) {
      String warning = "the replication slot \"%s\" is left from an earlier run, and is replaced.";
      return List.of(selection.input().place().say(warning.formatted(server().slot())));
    }
    checkRoomForSlot(session);
    return List.of();
  }

  /** A table that came after the first run is not read, and so must not stand in the way. */
  private void checkResumption(Session session) throws SQLException {
    var catalog = new Catalog(session);
    var publication = new Publication(selection, session);
    new Slot(selection, session).confirmed();
    publication.checkExists();
    for (Relation relation : publication.publishedOf(selection.relations(catalog))) {
      selection.capture(relation, catalog);
    }
  }

  /** Debezium puts it into a URL unescaped, and also looks the slot up by it. */
  private void checkDatabaseName() {
    if (StringUtils.containsAny(server().database(), "%+?/$\\")) {
      throw selection.mistake(
          "Flink CDC cannot connect to database \"%s\". Give it a name with none of %% + ? / $ \\.",
          server().database());
    }
  }

  Session connect() {
    try {
      return Session.open(server());
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  private Mistake refusal(SQLException e) {
    return switch (requireNonNullElse(e.getSQLState(), "")) {
      case "28P01" ->
          selection.mistake(
              "%s refused the password of user \"%s\". Check \"user\" and \"password\".",
              address(), server().user());
      case "3D000" ->
          selection.mistake(
              "%s has no database \"%s\". Check \"database\".", address(), server().database());
      default ->
          selection.mistake(
              "cannot connect to %s. Check \"host\", \"port\", \"user\", \"password\" and"
                  + " \"properties\". The driver says: %s",
              address(), e.getMessage());
    };
  }

  private void checkServer(Session session) throws SQLException {
    int version = Integer.parseInt(session.text("SHOW server_version_num")) / 10_000;
    if (version < OLDEST_VERSION) {
      throw selection.mistake(
          "%s runs PostgreSQL %d. Use %d or later.", address(), version, OLDEST_VERSION);
    }
    if (session.holds("SELECT pg_is_in_recovery()")) {
      throw selection.mistake("%s is a standby. Set \"host\" to the primary.", address());
    }
    String level = session.text("SHOW wal_level");
    if (!level.equals("logical")) {
      throw selection.mistake(
          "%s has wal_level = %s, so its log does not hold rows. Run: ALTER SYSTEM SET wal_level ="
              + " logical; and restart the server.",
          address(), level);
    }
  }

  /** Tries it, since hosted services grant the right through roles of their own. */
  private void checkReplicationRight() {
    try {
      Session.openForReplication(server()).close();
    } catch (SQLException e) {
      if ("42501".equals(e.getSQLState())) {
        throw selection.mistake(
            "user \"%s\" may not read the log. Run: ALTER ROLE %s REPLICATION;",
            server().user(), Session.quote(server().user()));
      }
      throw selection.mistake(
          "cannot connect to %s for replication. Check max_wal_senders, and that no pooler stands"
              + " in between. The driver says: %s",
          address(), e.getMessage());
    }
  }

  private void checkMessageRight(Session session) throws SQLException {
    List<String> denied =
        session.list(
            """
            SELECT oid::regprocedure FROM pg_proc
            WHERE proname = 'pg_logical_emit_message' AND proargtypes[2] = 'text'::regtype
              AND NOT has_function_privilege(oid, 'EXECUTE')
            """,
            row -> row.getString(1));
    if (!denied.isEmpty()) {
      throw selection.mistake(
          "user \"%s\" may not mark a position in the log. Run: GRANT EXECUTE ON FUNCTION %s TO %s;",
          server().user(), denied.get(0), Session.quote(server().user()));
    }
  }

  private void checkSchemaRights(Session session, List<Capture> captures) throws SQLException {
    for (String schema : captures.stream().map(c -> c.relation().schema()).distinct().toList()) {
      if (!session.holds("SELECT has_schema_privilege(?::text, 'USAGE')", schema)) {
        throw selection.mistake(
            "user \"%s\" may not use schema \"%s\". Run: GRANT USAGE ON SCHEMA %s TO %s;",
            server().user(), schema, Session.quote(schema), Session.quote(server().user()));
      }
    }
  }

  private void checkRoomForSlot(Session session) throws SQLException {
    int most = Integer.parseInt(session.text("SHOW max_replication_slots"));
    if (Integer.parseInt(session.text("SELECT count(*) FROM pg_replication_slots")) >= most) {
      throw selection.mistake(
          "%s has no free replication slot. Drop one that pg_replication_slots lists and nothing"
              + " needs, or run: ALTER SYSTEM SET max_replication_slots = %d; and restart the"
              + " server.",
          address(), most + 1);
    }
  }

  private PostgresConnector server() {
    return selection.server();
  }

  private String address() {
    return server().host() + ":" + server().port();
  }
}
