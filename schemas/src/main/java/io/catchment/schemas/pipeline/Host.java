package io.catchment.schemas.pipeline;

import java.io.Serializable;
import java.util.List;

/**
 * One server of a database input.
 *
 * @param label as the pipeline file has it, which is what {@code {host}} stands for
 * @param name a host name or an IP address
 */
public record Host(String label, String name, int port) implements Serializable {
  /** The labels that saved state depends on. An only host may move, unless it names a source. */
  static List<String> identity(List<Host> hosts, String source) {
    return hosts.size() > 1 || source.contains("{host}")
        ? hosts.stream().map(Host::label).sorted().toList()
        : List.of();
  }

  /** With brackets around an IPv6 address. */
  public String nameInUrl() {
    return name.contains(":") ? "[" + name + "]" : name;
  }

  public String address() {
    return nameInUrl() + ":" + port;
  }
}
