package io.catchment.jobs.input.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.catchment.schemas.pipeline.Connector;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.replication.PGReplicationConnection;

/** A connection on which a value has one text, whatever the settings of server, role and JVM. */
final class Session implements AutoCloseable {
  private static final int FETCH_ROWS = 256;

  /** With row_security off, a policy that would hide rows raises an error instead. */
  private static final List<String> SETTINGS =
      List.of(
          "TimeZone = 'UTC'",
          "IntervalStyle = 'iso_8601'",
          "bytea_output = 'hex'",
          "extra_float_digits = 3",
          "row_security = off",
          "statement_timeout = 0",
          "idle_in_transaction_session_timeout = 0");

  interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  interface RowHandler {
    void handle(ResultSet row) throws SQLException;
  }

  private final Connection connection;

  private Session(Connection connection) {
    this.connection = connection;
  }

  static Session open(Connector.Postgres server) throws SQLException {
    return connect(server, Map.of());
  }

  static Session openForReplication(Connector.Postgres server) throws SQLException {
    return connect(
        server,
        Map.of(
            "replication", "database",
            "preferQueryMode", "simple",
            "assumeMinServerVersion", "10"));
  }

  static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  private static Session connect(Connector.Postgres server, Map<String, String> mode)
      throws SQLException {
    var properties = new Properties();
    properties.put("ApplicationName", "catchment");
    properties.put("tcpKeepAlive", "true");
    properties.putAll(server.properties().reveal());
    properties.putAll(mode);
    properties.put("binaryTransfer", "false");
    properties.put("user", server.user());
    if (!server.password().reveal().isEmpty()) {
      properties.put("password", server.password().reveal());
    }
    boolean bareIpv6 = server.host().contains(":") && !server.host().startsWith("[");
    String url =
        "jdbc:postgresql://%s:%d/%s"
            .formatted(
                bareIpv6 ? "[" + server.host() + "]" : server.host(),
                server.port(),
                URLEncoder.encode(server.database(), UTF_8));
    // DriverManager does not find a driver in the class loader of a job on a cluster.
    var session = new Session(requireNonNull(new Driver().connect(url, properties)));
    try {
      session.execute("SET " + String.join("; SET ", SETTINGS));
      return session;
    } catch (SQLException e) {
      session.close();
      throw e;
    }
  }

  void execute(String sql) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Parameters are passed as text, and take the type that their place calls for. */
  void forEach(String sql, List<String> parameters, RowHandler handler) throws SQLException {
    try (var statement = connection.prepareStatement(sql)) {
      statement.setFetchSize(FETCH_ROWS);
      for (int i = 0; i < parameters.size(); i++) {
        statement.setObject(i + 1, parameters.get(i), Types.OTHER);
      }
      try (var rows = statement.executeQuery()) {
        while (rows.next()) {
          handler.handle(rows);
        }
      }
    }
  }

  <T> List<T> list(String sql, RowMapper<T> mapper, String... parameters) throws SQLException {
    List<T> results = new ArrayList<>();
    forEach(sql, List.of(parameters), row -> results.add(mapper.map(row)));
    return results;
  }

  String text(String sql, String... parameters) throws SQLException {
    return list(sql, row -> row.getString(1), parameters).get(0);
  }

  boolean holds(String sql, String... parameters) throws SQLException {
    return list(sql, row -> row.getBoolean(1), parameters).get(0);
  }

  /** Until {@link #commit}, all queries see one state, and fetch their rows a few at a time. */
  void begin() throws SQLException {
    connection.setAutoCommit(false);
    execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
  }

  void commit() throws SQLException {
    connection.setAutoCommit(true);
  }

  PGReplicationConnection replication() throws SQLException {
    return connection.unwrap(PGConnection.class).getReplicationAPI();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
