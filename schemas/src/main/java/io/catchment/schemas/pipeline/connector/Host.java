package io.catchment.schemas.pipeline.connector;

import java.io.Serializable;

/**
 * One server of a database input.
 *
 * @param label as the pipeline file has it, which is what {@code {host}} stands for
 * @param name a host name or an IP address
 */
public record Host(String label, String name, int port) implements Serializable {
  /** With brackets around an IPv6 address. */
  public String nameInUrl() {
    return name.contains(":") ? "[" + name + "]" : name;
  }

  public String address() {
    return nameInUrl() + ":" + port;
  }
}
