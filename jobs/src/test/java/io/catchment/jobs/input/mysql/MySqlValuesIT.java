package io.catchment.jobs.input.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.input.mysql.catalog.CharacterSets;
import io.catchment.jobs.json.Json;
import io.catchment.jobs.testing.MySqlServer;
import io.catchment.jobs.testing.Workspace;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

class MySqlValuesIT extends OnMySql {
  /** A line of values.txt. */
  private record Case(String type, String declared, String literal, String expected) {}

  @Test
  void everyTypeAtItsExtremesIsTheSameInSnapshotAndLog() throws Exception {
    List<Case> cases =
        Files.readAllLines(Path.of("src/test/resources/io/catchment/jobs/input/mysql/values.txt"))
            .stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(line -> line.split(" +\\| +", -1))
            .map(cells -> new Case(cells[0], cells[1], cells[2], cells[3]))
            .toList();
    sql(
        "SET sql_mode = ''; CREATE TABLE t (id INT PRIMARY KEY, "
            + each(cases, (c, name) -> name + " " + c.type())
            + ")");
    String values = each(cases, (c, name) -> c.literal());
    var workspace =
        new Workspace(
            folder,
            """
            name: values
            tables:
              t: {columns: {id: INT, %s}, key: [id]}
            inputs:
              db: {type: mysql, host: "%s", database: %s, user: %s, password: %s}
            views:
              v: {sql: SELECT * FROM t}
            """
                .formatted(
                    each(cases, (c, name) -> name + ": \"" + c.declared() + "\""),
                    SERVER.address(),
                    db,
                    MySqlServer.USER,
                    MySqlServer.PASSWORD));
    TimeZone zone = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/St_Johns"));
    try {
      sql("INSERT INTO t VALUES (1, " + values + ")");
      workspace.once(1).succeeds();
      sql(
          "INSERT INTO t VALUES (2, %1$s), (9, %1$s); UPDATE t SET id = 3 WHERE id = 9"
              .formatted(values));
      workspace.once(1).succeeds();
    } finally {
      TimeZone.setDefault(zone);
    }

    assertThat(workspace.show("rejected", "reason")).isEmpty();
    List<JsonNode> rows =
        workspace
            .cli("show", "view.v", "--format", "json")
            .succeeds()
            .out()
            .lines()
            .map(line -> Json.parse(line.getBytes(UTF_8)))
            .toList();
    assertThat(rows).extracting(row -> row.get("id").asInt()).containsExactlyInAnyOrder(1, 2, 3);
    SoftAssertions.assertSoftly(
        softly -> {
          for (JsonNode row : rows) {
            for (int i = 0; i < cases.size(); i++) {
              softly
                  .assertThat(row.get("c" + i).toString())
                  .as("row %s, %s", row.get("id"), cases.get(i))
                  .isEqualTo(cases.get(i).expected());
            }
          }
        });
  }

  @Test
  void randomValuesAreTheServersOwnText() throws Exception {
    var random = new Random(7);
    sql(
        "CREATE TABLE t (id INT PRIMARY KEY, a TIME(1), b TIME(4), c TIME(6), d DECIMAL(31,11), e MEDIUMINT, f BIT(37))");
    Reading reading =
        reading("id: INT, a: STRING, b: STRING, c: STRING, d: STRING, e: INT, f: BIGINT").catchUp();
    for (int id = 0; id < 200; id++) {
      String time =
          "SEC_TO_TIME(%s)"
              .formatted(
                  BigDecimal.valueOf(
                      random.nextLong(-3_000_000_000_000L, 3_000_000_000_000L)
                          >> random.nextInt(30),
                      6));
      sql(
          "INSERT INTO t VALUES (%d, %2$s, %2$s, %2$s, %3$s, %4$d, %5$d)"
              .formatted(
                  id,
                  time,
                  BigDecimal.valueOf(random.nextLong(), random.nextInt(12)).toPlainString(),
                  random.nextInt() >> 8,
                  random.nextLong() >>> 27));
    }
    assertMirrors(
        reading.catchUp(),
        "id, CAST(a AS CHAR), CAST(b AS CHAR), CAST(c AS CHAR), CAST(d AS CHAR), e, f + 0");
  }

  @Test
  void randomFloatingNumbersKeepEveryBit() throws Exception {
    var random = new Random(9);
    List<String> rows = new ArrayList<>();
    for (int id = 0; id < 300; id++) {
      float single = (float) (random.nextGaussian() * Math.pow(10, random.nextInt(-30, 30)));
      double twice = random.nextGaussian() * Math.pow(10, random.nextInt(-300, 300) >> id % 6);
      rows.add(id + ", " + (double) single + ", " + twice);
    }
    sql("CREATE TABLE t (id INT PRIMARY KEY, a FLOAT, b DOUBLE)");
    Reading log = reading("id: INT, a: DOUBLE, b: DOUBLE", "database: $db, server_id: 2").catchUp();
    sql("INSERT INTO t VALUES " + rows.stream().collect(joining("), (", "(", ")")));

    for (Reading reading : List.of(log, reading("id: INT, a: DOUBLE, b: DOUBLE"))) {
      assertThat(reading.catchUp().json(db + ".t"))
          .map(
              row ->
                  row.get("id")
                      + ", "
                      + (double) Float.parseFloat(row.get("a").asText())
                      + ", "
                      + row.get("b").asDouble())
          .isEqualTo(rows);
    }
  }

  @Test
  void jsonHasTheServersOwnText() throws Exception {
    assumeFalse(SERVER.isMariaDb(), "its JSON is text");
    var random = new Random(11);
    sql("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, j JSON)");
    Reading reading = reading("id: INT, j: STRING").catchUp();
    List<String> documents =
        new ArrayList<>(
            List.of(
                "'null'",
                "'\"\\\\u0001\\\\u001f\\\\b\\\\n\\\\\"\\\\\\\\/ é😀\"'",
                "'{\"ü\": {}, \"\": [[], true, false, null], \"a\": [-32768, 65535, 18446744073709551615]}'",
                "'[0.0, -0.0, 1e15, 1e14, 1e-15, 1e-16, 5e-324, 1234567890123456.7, 1.7976931348623157e308]'",
                "JSON_ARRAY(REPEAT('x', 70000), -2147483648, CAST(4294967295 AS UNSIGNED), 7, TRUE)",
                "JSON_OBJECT('long', REPEAT('x', 70000), 'n', CAST(3000000000 AS UNSIGNED))",
                "JSON_ARRAY(-1.50, DATE '1000-01-01', TIME '-00:00:01.5', TIMESTAMP '9999-12-31 23:59:59.25')",
                "JSON_ARRAY(x'cafe', CAST(REPEAT('x', 200) AS BINARY))"));
    for (int i = 0; i < 200; i++) {
      double any = Double.longBitsToDouble(random.nextLong() >>> 2);
      documents.add(
          "'[%s, %de%d]'"
              .formatted(any, random.nextLong() >> random.nextInt(63), random.nextInt(-35, 20)));
    }
    sql(
        "INSERT INTO t (j) VALUES "
            + documents.stream().map(d -> "(" + d + ")").collect(joining(", ")));

    assertMirrors(reading.catchUp(), "id, j");
    assertMirrors(reading("id: INT, j: STRING", "database: $db, server_id: 2").catchUp(), "id, j");
  }

  @Test
  void eachCharacterOfASingleByteSetIsTheServersOwn() throws Exception {
    String everyByte = IntStream.range(0, 256).mapToObj("%02x"::formatted).collect(joining());
    List<String> sets =
        SERVER
            .query(
                "SELECT character_set_name FROM information_schema.character_sets WHERE maxlen = 1")
            .stream()
            .filter(CharacterSets::isKnown)
            .toList();
    assertThat(sets).contains("latin1", "cp1251");
    for (String set : sets) {
      String text =
          SERVER
              .query(
                  "SELECT CONVERT(CAST(x'%s' AS CHAR CHARACTER SET %s) USING utf8mb4)"
                      .formatted(
                          set.equals("ascii") ? everyByte.substring(0, 256) : everyByte, set))
              .get(0);
      for (int i = 0; i < text.length(); i++) {
        if (text.charAt(i) != '?') { // which the server gives for a byte that is no character
          assertThat(CharacterSets.decode(new byte[] {(byte) i}, set))
              .as("byte %d of %s", i, set)
              .isEqualTo(text.substring(i, i + 1));
        }
      }
    }
  }

  @Test
  void aRowThatCannotBeHandedOverIsRejectedAndItsEarlierVersionLeaves() throws Exception {
    sql(
        "CREATE TABLE t (id INT PRIMARY KEY, a LONGTEXT, b VARCHAR(5) CHARACTER SET cp1251);"
            + "INSERT INTO t VALUES (1, 'a', 'b'), (2, 'a', 'b'), (3, 'a', 'b')");
    Reading reading = reading("id: INT, a: STRING, b: STRING").catchUp();
    sql("UPDATE t SET a = REPEAT('x', 33 << 20) WHERE id = 1; UPDATE t SET b = x'98' WHERE id = 2");

    assertThat(reading.catchUp().rows(db + ".t")).containsExactly("3 a b");
    assertThat(reading.unreadable)
        .anyMatch(reason -> reason.contains("limit of 32 MiB"))
        .anyMatch(reason -> reason.contains("column \"b\" holds bytes that are no text in cp1251"));
  }

  private static String each(List<Case> cases, BiFunction<Case, String, String> text) {
    return IntStream.range(0, cases.size())
        .mapToObj(i -> text.apply(cases.get(i), "c" + i))
        .collect(joining(", "));
  }
}
