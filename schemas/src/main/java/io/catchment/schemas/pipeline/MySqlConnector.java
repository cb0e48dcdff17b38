package io.catchment.schemas.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot, then the binary log, of each host.
 *
 * @param database where the tables are that are named without one; null for anywhere
 * @param serverId the number under which the job is a replica of each host
 */
public record MySqlConnector(
    List<Host> hosts,
    @Nullable String database,
    String user,
    Secret password,
    long serverId,
    ClientProperties properties)
    implements Connector {

  public MySqlConnector {
    hosts = List.copyOf(hosts);
  }

  /**
   * One server.
   *
   * @param label as the pipeline file has it, which is what {@code {host}} stands for
   */
  public record Host(String label, String name, int port) implements Serializable {
    public String address() {
      return (name.contains(":") ? "[" + name + "]" : name) + ":" + port;
    }

    public String jdbcUrl() {
      return "jdbc:mysql://" + address() + "/";
    }
  }

  @Override
  public List<Object> identity() {
    return List.of(
        String.valueOf(database),
        hasSeveralHosts() ? hosts.stream().map(Host::label).sorted().toList() : "");
  }

  @Override
  public String type() {
    return "mysql";
  }

  @Override
  public List<Secret> secrets() {
    return Stream.concat(Stream.of(password), properties.secrets().stream()).toList();
  }

  /** Of the first host. */
  public String jdbcUrl() {
    return hosts.get(0).jdbcUrl() + (database == null ? "" : URLEncoder.encode(database, UTF_8));
  }

  /** Whether the host is part of a row's origin. An only host may change its name. */
  public boolean hasSeveralHosts() {
    return hosts.size() > 1;
  }

  public MySqlConnector withServerId(long other) {
    return new MySqlConnector(hosts, database, user, password, other, properties);
  }
}
