package io.catchment.jobs.input.mysql;

import io.catchment.schemas.pipeline.PhysicalTable;

/** A table on one host. */
record TableName(String database, String table) {
  String sql() {
    return Session.quote(database) + "." + Session.quote(table);
  }

  PhysicalTable physical() {
    return new PhysicalTable(database, null, table);
  }

  @Override
  public String toString() {
    return database + "." + table;
  }
}
