package io.catchment.jobs.discovery;

import io.catchment.jobs.jdbc.Cascade;
import io.catchment.schemas.pipeline.PhysicalTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** What MySQL's JDBC metadata leaves out, for the tables of the connection's database. */
record MySqlTables(Connection connection) {
  private static final String OF_TABLE = " WHERE table_schema = database() AND table_name = ?";

  Facts facts(PhysicalTable table) throws SQLException {
    List<String> engine = about(table, "SELECT engine FROM information_schema.tables" + OF_TABLE);
    List<Cascade> cascades = Cascade.of(connection, table);
    String obstacle = null;
    if (!engine.contains("InnoDB")) {
      obstacle = "its engine is not InnoDB";
    } else if (!cascades.isEmpty()) {
      obstacle =
          "the log lacks what its foreign key %s changes. A jdbc input can poll it"
              .formatted(cascades.get(0));
    }
    String virtual =
        "SELECT column_name FROM information_schema.columns"
            + OF_TABLE
            + " AND extra LIKE '%VIRTUAL%'";
    return new Facts(false, obstacle, about(table, virtual));
  }

  private List<String> about(PhysicalTable table, String query) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setString(1, table.table());
      List<String> texts = new ArrayList<>();
      for (ResultSet rows = statement.executeQuery(); rows.next(); ) {
        texts.add(rows.getString(1));
      }
      return texts;
    }
  }
}
