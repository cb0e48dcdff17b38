package io.catchment.jobs.input.postgres;

import io.catchment.schemas.pipeline.PostgresConnector;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The few sessions through which parts are read, so that a large one holds up no small one. */
final class Readers {
  private static final Logger LOG = LoggerFactory.getLogger(Readers.class);
  private static final int MOST = 3;

  private final PostgresConnector server;
  private final Deque<Session> idle = new ArrayDeque<>();
  private int taken;

  Readers(PostgresConnector server) {
    this.server = server;
  }

  boolean hasFree() {
    return taken < MOST;
  }

  Session take() throws SQLException {
    Session session = idle.isEmpty() ? Session.openImpatient(server) : idle.remove();
    taken++;
    return session;
  }

  /** Ends its transaction, whose locks would keep others waiting. */
  void giveBack(Session session) {
    taken--;
    try {
      session.end();
      idle.add(session);
    } catch (SQLException e) {
      LOG.debug("The driver has closed a session that it lost", e);
    }
  }

  void closeIdle() throws SQLException {
    while (!idle.isEmpty()) {
      idle.remove().close();
    }
  }
}
