package io.catchment.jobs.config;

import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.PostgresConnector;
import io.catchment.schemas.pipeline.Secret;
import io.catchment.schemas.rows.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the options of a {@code postgres} input. */
final class PostgresSection {
  private static final int LONGEST_SLOT_NAME = 63;
  private static final int HIGHEST_PORT = 65_535;
  private static final Pattern HOST =
      Pattern.compile("(\\[[\\p{XDigit}:.]+]|[\\p{L}\\p{N}_.-]+)(?::(\\d{1,5}))?");
  private static final Pattern BARE_IPV6 =
      Pattern.compile("\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*");

  private PostgresSection() {}

  static PostgresConnector read(Section section, String pipeline, String input) {
    return new PostgresConnector(
        hosts(
            section.required("host"),
            section.optional("port").map(port -> port.integer(1, HIGHEST_PORT)).orElse(5432)),
        section.required("database").nonBlankText(),
        section.required("user").nonBlankText(),
        new Secret(section.optional("password").map(Setting::text).orElse("")),
        section
            .optional("slot")
            .map(PostgresSection::slot)
            .orElseGet(() -> standardSlot(pipeline, input)),
        section.properties("properties"));
  }

  private static List<PostgresConnector.Host> hosts(Setting setting, int port) {
    Map<String, PostgresConnector.Host> hosts = new LinkedHashMap<>();
    for (Setting item : setting.items()) {
      PostgresConnector.Host host = host(item, port);
      if (hosts.put(Names.fold(host.toString()), host) != null) {
        throw item.mistake("the server " + host + " is listed twice. Remove one.");
      }
    }
    if (hosts.isEmpty()) {
      throw setting.mistake("\"host\" is empty. Name at least one server.");
    }
    return List.copyOf(hosts.values());
  }

  /** A mistake does not quote the text, which may be a URL with a password. */
  private static PostgresConnector.Host host(Setting item, int standardPort) {
    String name = item.nonBlankText();
    Matcher parts = HOST.matcher(BARE_IPV6.matcher(name).matches() ? "[" + name + "]" : name);
    if (!parts.matches()) {
      throw item.mistake(
          "a host is a name or address, such as db1, db1:5433 or \"[::1]:5433\". List several as [db1, db2].");
    }
    int port = parts.group(2) == null ? standardPort : Integer.parseInt(parts.group(2));
    if (port < 1 || port > HIGHEST_PORT) {
      throw item.mistake("a port is from 1 to " + HIGHEST_PORT + ", not " + port + ".");
    }
    return new PostgresConnector.Host(name, parts.group(1), port);
  }

  private static String slot(Setting slot) {
    if (!slot.text().matches("[a-z0-9_]{1," + LONGEST_SLOT_NAME + "}")) {
      throw slot.mistake("a slot's name is up to 63 lower-case letters, digits and _.");
    }
    return slot.text();
  }

  /** Readable where it can be. Where names had to be bent to fit, a checksum keeps them apart. */
  private static String standardSlot(String pipeline, String input) {
    String wanted = "catchment_" + pipeline + "_" + input;
    String safe = Names.fold(wanted).replaceAll("[^a-z0-9_]", "_");
    if (safe.equals(wanted) && safe.length() <= LONGEST_SLOT_NAME) {
      return safe;
    }
    String checksum = "_%08x".formatted(Row.of(wanted).hashCode());
    return safe.substring(0, Math.min(safe.length(), LONGEST_SLOT_NAME - checksum.length()))
        + checksum;
  }
}
