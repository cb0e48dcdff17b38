package io.catchment.jobs.input.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.catchment.jobs.testing.MySqlServer;
import io.catchment.jobs.testing.Workspace;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Views over MySQL's text give what the same queries give there. */
class MySqlCollationsIT extends OnMySql {
  private static final List<String> QUERIES =
      List.of(
          "SELECT id FROM t WHERE name = 'resume' OR code = 'AB '",
          "SELECT id FROM t WHERE size = 'LARGE' OR size = 'huge' OR id = 2",
          "SELECT id FROM t WHERE name IN ('ANN', 'strasse') OR name LIKE 'R_s%' OR name > 'z'",
          "SELECT a.id * 100 + b.id AS pair FROM t a JOIN t b ON a.name = b.name",
          "SELECT min(id) * 100 + count(*) AS n FROM t GROUP BY name",
          "SELECT count(*) AS n FROM (SELECT DISTINCT name, code FROM t) q",
          "SELECT count(DISTINCT concat(name, 'x')) AS n FROM t",
          "SELECT id FROM t a WHERE NOT EXISTS (SELECT 1 FROM t b WHERE b.name = a.name AND b.id < a.id)");

  private Workspace pipeline(String collation, List<String> queries) throws Exception {
    sql(
        "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), code CHAR(4), size ENUM('small', 'Large') DEFAULT 'Large') COLLATE "
            + collation);
    String views =
        IntStream.range(0, queries.size())
            .mapToObj(i -> "  v%d: {sql: \"%s\"}\n".formatted(i, queries.get(i)))
            .collect(Collectors.joining());
    return new Workspace(
        folder,
        """
        name: texts
        tables: {t: {source: name}}
        inputs: {db: {type: mysql, host: '%s', database: %s, user: %s, password: %s}}
        views:
        """
                .formatted(SERVER.address(), db, MySqlServer.USER, MySqlServer.PASSWORD)
            + views);
  }

  @ParameterizedTest
  @ValueSource(strings = {"utf8mb4_bin", "utf8mb4_general_ci", "utf8mb4_0900_ai_ci"})
  void aColumnsCollationDecidesWhatIsEqual(String collation) throws Exception {
    assumeFalse(SERVER.isMariaDb() && collation.contains("0900"), "MariaDB lacks the collation");
    Workspace work = pipeline(collation, QUERIES);
    for (String change :
        List.of(
            "INSERT INTO t (id, name, code) VALUES (1, 'Ann', 'ab'), (2, 'ann', 'AB'), (3, 'ann ', 'ab'), (4, 'Résumé', 'x'), (5, 'resume', 'X'), (6, 'Straße', 'y'), (7, 'strasse', 'y'), (8, 'Zoë', NULL)",
            "DELETE FROM t WHERE id IN (1, 4); UPDATE t SET name = 'ZOE' WHERE id = 7; INSERT INTO t (id, name, code) VALUES (9, 'ÄNN', 'ab')")) {
      sql(change);
      work.once(1).succeeds();
      for (int i = 0; i < QUERIES.size(); i++) {
        assertThat(work.show("v" + i))
            .as(QUERIES.get(i))
            .containsExactlyInAnyOrderElementsOf(
                SERVER.query(QUERIES.get(i).replaceAll("\\b(FROM|JOIN) t\\b", "$1 " + db + ".t")));
      }
    }
  }

  @Test
  void aCollationThatCannotBeFollowedIsRefusedWithACast() throws Exception {
    Workspace work = pipeline("utf8mb4_turkish_ci", List.of("SELECT name FROM t WHERE name = 'ı'"));
    work.cli("check").refuses("view \"v0\"", "collation utf8mb4_turkish_ci", "x::text");
    work.edit("WHERE name", "WHERE name::text");
    work.cli("check").succeeds();
  }
}
