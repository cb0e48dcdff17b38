package io.catchment.jobs.config;

import io.catchment.schemas.pipeline.MySqlConnector;
import io.catchment.schemas.pipeline.MySqlConnector.Host;
import io.catchment.schemas.pipeline.Secret;
import io.catchment.schemas.rows.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the options of a {@code mysql} input. */
final class MySqlSection {
  private static final int LAST_PORT = 65_535;
  private static final long LAST_SERVER_ID = 0xFFFF_FFFFL;
  private static final Pattern NAME_AND_PORT =
      Pattern.compile("(?:([\\w.-]+)|\\[([\\p{XDigit}:.]+)])(?::(\\d{1,5}))?");
  private static final Pattern BARE_IPV6 = Pattern.compile("(\\p{XDigit}*:){2,}[\\p{XDigit}.]*");

  private MySqlSection() {}

  static MySqlConnector read(Section section, String pipeline, String input) {
    int port = section.optional("port").map(p -> p.integer(1, LAST_PORT)).orElse(3306);
    return new MySqlConnector(
        hosts(section.required("host"), port),
        section.optional("database").map(Setting::nonBlankText).orElse(null),
        section.required("user").nonBlankText(),
        new Secret(section.optional("password").map(Setting::text).orElse("")),
        section
            .optional("server_id")
            .map(MySqlSection::serverId)
            .orElseGet(() -> standardServerId(pipeline, input)),
        section.properties("properties"));
  }

  private static List<Host> hosts(Setting list, int port) {
    List<Host> hosts = new ArrayList<>();
    for (Setting item : list.items()) {
      Host host = host(item, port);
      if (hosts.stream().anyMatch(other -> other.address().equalsIgnoreCase(host.address()))) {
        throw item.mistake("host " + host.address() + " is listed twice. Remove one.");
      }
      hosts.add(host);
    }
    if (hosts.isEmpty()) {
      throw list.mistake("\"host\" is empty. Name at least one.");
    }
    return hosts;
  }

  private static Host host(Setting item, int standardPort) {
    String text = item.nonBlankText();
    if (BARE_IPV6.matcher(text).matches()) {
      return new Host(text, text, standardPort);
    }
    Matcher parts = NAME_AND_PORT.matcher(text);
    if (parts.matches()) {
      int port = parts.group(3) == null ? standardPort : Integer.parseInt(parts.group(3));
      if (port >= 1 && port <= LAST_PORT) {
        return new Host(text, parts.group(parts.group(1) == null ? 2 : 1), port);
      }
    }
    // Not quoted, since it may be a URL with a password.
    throw item.mistake("a host is written as db1, db1:3306 or \"[::1]:3306\". Put several in [ ].");
  }

  private static long serverId(Setting id) {
    long number = id.text().matches("\\d{1,10}") ? Long.parseLong(id.text()) : 0;
    if (number < 1 || number > LAST_SERVER_ID) {
      throw id.mistake(
          "\"server_id\" is a whole number from 1 to %d, not \"%s\"."
              .formatted(LAST_SERVER_ID, id.text()));
    }
    return number;
  }

  /** From 2^30 to 2^31, far from the small numbers that people give their servers. */
  private static long standardServerId(String pipeline, String input) {
    return 1L << 30 | Row.of(pipeline, input).hashCode() >>> 2;
  }
}
