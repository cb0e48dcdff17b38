package io.catchment.jobs.input.postgres;

import static java.util.Objects.requireNonNullElse;

import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.PostgresConnector;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Finds what would keep the job from reading the database, without changing anything in it. */
record Preflight(Selection selection) {
  private static final int OLDEST_VERSION = 13;

  /** Throws with all that is wrong, or returns warnings. */
  List<String> run(boolean resuming) {
    checkDatabaseName();
    try (Session session = connect()) {
      checkServer(session);
      var findings = new Findings(selection.place());
      var rights = new Rights(selection, session);
      var slot = new Slot(selection, session);
      var publication = new Publication(selection, session);
      findings.note(() -> checkLogLevel(session));
      findings.note(rights::checkReplication);
      findings.note(rights::checkMessages);
      findings.note(slot::checkFree);
      if (resuming) {
        findings.note(slot::confirmed);
        findings.note(publication::checkExists);
        findings.note(() -> publication.unpublished(tables(session, true, findings)));
      } else {
        findings.note(() -> checkRoomForSlot(session));
        findings.note(() -> publication.checkCanPublish(tables(session, false, findings)));
      }
      findings.throwIfAny();
      return !resuming && slot.exists()
          ? List.of(aboutSlot("is left from an earlier run, and is replaced."))
          : List.of();
    } catch (SQLException e) {
      throw selection.mistake("cannot inspect %s: %s", address(), e.getMessage());
    }
  }

  /** For an input that is no longer opened, and whose server may be gone too. */
  List<String> abandonedSlot() {
    String advice =
        ("nothing reads it any more, so it makes the server keep all its log. Run: SELECT"
                + " pg_drop_replication_slot('%s'); DROP PUBLICATION IF EXISTS %s;")
            .formatted(server().slot(), Session.quote(server().slot()));
    try (Session session = Session.open(server())) {
      return new Slot(selection, session).isAbandoned()
          ? List.of(aboutSlot("is still there, and " + advice))
          : List.of();
    } catch (SQLException e) {
      return List.of(aboutSlot("could not be looked up. If it is there, " + advice));
    }
  }

  private String aboutSlot(String remark) {
    return selection.place().say("the replication slot \"" + server().slot() + "\" " + remark);
  }

  /** Those that can be followed. What is wrong with the others is noted. */
  private List<Captured> tables(Session session, boolean resuming, Findings findings)
      throws SQLException {
    var catalog = new Catalog(session);
    var rights = new Rights(selection, session);
    List<Captured> tables = new ArrayList<>();
    // Once there is state, a table may have been dropped, and one that came later is not read.
    for (Relation relation :
        resuming
            ? selection.wantedOf(catalog.relations(), catalog)
            : selection.relations(catalog)) {
      if (resuming && !new Publication(selection, session).lists(relation)) {
        continue;
      }
      findings.note(() -> rights.checkSchema(relation));
      findings.note(() -> rights.checkRows(relation));
      findings.note(
          () -> {
            Captured table = selection.capture(relation, catalog);
            tables.add(table);
            rights.checkColumns(table);
          });
    }
    return tables;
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
  }

  private void checkLogLevel(Session session) throws SQLException {
    String level = session.text("SHOW wal_level");
    if (!level.equals("logical")) {
      throw selection.mistake(
          "%s has wal_level = %s, so its log does not hold rows. Run: ALTER SYSTEM SET wal_level ="
              + " logical; and restart the server.",
          address(), level);
    }
  }

  private void checkRoomForSlot(Session session) throws SQLException {
    int most = Integer.parseInt(session.text("SHOW max_replication_slots"));
    String others = "SELECT count(*) FROM pg_replication_slots WHERE slot_name <> ?";
    if (Integer.parseInt(session.text(others, server().slot())) >= most) {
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
    return server().host().address();
  }
}
