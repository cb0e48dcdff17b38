package io.catchment.jobs.input.postgres;

import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Which commits one state of the database includes. The log has only the low 32 bits of a
 * transaction's id, and they wrap around.
 */
record Visibility(int firstUnseen, Set<Integer> inProgress) {
  /** Of the session's transaction, or else of now. */
  static Visibility of(Session session) throws SQLException {
    String[] bounds = session.text("SELECT pg_current_snapshot()").split(":", -1);
    return new Visibility(
        low(bounds[1]),
        Stream.of(StringUtils.split(bounds[2], ',')).map(Visibility::low).collect(toSet()));
  }

  boolean includes(int transaction) {
    return transaction - firstUnseen < 0 && !inProgress.contains(transaction);
  }

  private static int low(String id) {
    return (int) Long.parseLong(id);
  }
}
