package io.catchment.jobs.input.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.relational.TableId;
import java.net.URLDecoder;
import java.net.URLEncoder;

/** A table of the database. Its oid tells it from a later table of the same name. */
record Relation(long oid, String schema, String name) {
  static Relation of(TableId id) {
    return new Relation(
        Long.parseLong(id.catalog()),
        URLDecoder.decode(id.schema(), UTF_8),
        URLDecoder.decode(id.table(), UTF_8));
  }

  /** Its form in a checkpoint, where Flink CDC joins the parts with dots and no quotes. */
  TableId id() {
    return new TableId(Long.toString(oid), escape(schema), escape(name));
  }

  String sql() {
    return Session.quote(schema) + "." + Session.quote(name);
  }

  boolean isNamedLike(Relation other) {
    return schema.equals(other.schema) && name.equals(other.name);
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }

  private static String escape(String part) {
    return URLEncoder.encode(part, UTF_8).replace(".", "%2E");
  }
}
