package io.catchment.benchmark.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.catchment.benchmark.events.WideRows;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Has DuckDB write what {@code catchment compare --format csv} would for the files of {@link
 * WideRows}: two anti-joins for the rows that one side lacks, and a join for the cells that differ.
 */
public final class DuckDbDifferences {
  private DuckDbDifferences() {}

  /** Takes the folder of the files. Writes to standard output. */
  public static void main(String[] args) throws SQLException {
    write(Path.of(args[0]), new PrintWriter(System.out, false, UTF_8));
  }

  public static void write(Path folder, PrintWriter out) throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      load(duck, "a", folder.resolve("master.csv"));
      load(duck, "b", folder.resolve("copy.csv"));
      out.println("difference,key,a,b,note");
      try (ResultSet rows = statement.executeQuery(query())) {
        while (rows.next()) {
          out.println(rows.getString(1));
        }
      }
    }
    out.flush();
  }

  private static void load(Connection duck, String table, Path file) throws SQLException {
    try (PreparedStatement load =
        duck.prepareStatement(
            "CREATE TABLE " + table + " AS FROM read_csv(?, header = true, all_varchar = true)")) {
      load.setString(1, file.toString());
      load.execute();
    }
  }

  private static String query() {
    String cells =
        WideRows.COLUMNS.stream()
            .map(
                column ->
                    "CASE WHEN a.%1$s IS DISTINCT FROM b.%1$s THEN concat('%1$s,', id, ',', a.%1$s, ',', b.%1$s, ',') END"
                        .formatted(column))
            .collect(joining(", "));
    return """
        SELECT concat('(only in A),', id, ',,,') FROM a ANTI JOIN b USING (id)
        UNION ALL SELECT concat('(only in B),', id, ',,,') FROM b ANTI JOIN a USING (id)
        UNION ALL FROM (SELECT unnest([%s]) AS line FROM a JOIN b USING (id) WHERE a <> b) WHERE line IS NOT NULL
        """
        .formatted(cells);
  }
}
