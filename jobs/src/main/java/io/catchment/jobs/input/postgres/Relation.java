package io.catchment.jobs.input.postgres;

/** A table of the database. Its oid tells it from a later table of the same name. */
record Relation(long oid, String schema, String name) {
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
}
