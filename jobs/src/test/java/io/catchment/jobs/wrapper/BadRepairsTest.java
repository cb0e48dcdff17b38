package io.catchment.jobs.wrapper;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.cli.Cli;
import io.catchment.jobs.testing.Workspace;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which the job and the wrapper together could destroy a right value. */
class BadRepairsTest {
  private static final String PIPELINE =
      """
      name: town
      tables:
        people: {columns: {id: INT, city: STRING}, key: [id]}
        streets: {columns: {id: INT, street: STRING}, key: [id]}
        births: {columns: {id: INT, born: DATE}, key: [id]}
        same: {columns: {holder: STRING, known_as: STRING, entity: STRING}, key: [holder, known_as]}
        members: {columns: {id: INT, person: INT, city: STRING, street: STRING, born: DATE}, key: [id]}
      inputs:
        registry: {type: file, stable: 10ms, every: 10ms, tables: [people, streets, births, same]}
        desk: {type: jdbc, url: "jdbc:sqlite:desk.db", tables: [members]}
      features:
      """;

  @TempDir Path folder;

  private Store desk;
  private Workspace town;

  @Test
  void theOldValueOfAFileThatWasRefusedIsNotWrittenOverANewerOne() {
    prepare(
        "(1, 1, 'Bergen', NULL, NULL), (2, 2, 'Oslo', NULL, NULL)", feature("people", "city", ""));
    town.write("people.csv", "id,city\n1,Oslo\n2,Oslo\n").once(1).succeeds();

    town.write("people.csv", "id,city\n1,Bergen\n2,\"Bergen\n");
    desk.execute("UPDATE members SET city = 'Bergen'");
    town.once(1).succeeds();
    repair("city");

    assertThat(values("city")).containsExactly("Bergen", "Bergen");
  }

  @Test
  void aValueThatWasMisreadIsNotWritten() throws Exception {
    prepare(
        "(1, 1, 'Łódź', 'Main Street 12', '2026-03-04')",
        feature("people", "city", "")
            + feature("streets", "street", "")
            + feature("births", "born", ""));
    Files.writeString(
        town.path("people.csv"), "id,city\n1,Łódź\n", Charset.forName("windows-1250"));
    town.write("streets.csv", "id,street\n1,Main Street 1");
    town.write("births.csv", "id,born\n1,03.04.2026\n");

    town.once(1).succeeds();
    repair("city", "street", "born");

    assertThat(values("city, street, born")).containsExactly("Łódź Main Street 12 2026-03-04");
  }

  @Test
  void aRowThatHasComeToBelongToAnotherEntityIsLeftAloneUnderLinks() {
    prepare(
        "(1, 71, 'Bergen', NULL, NULL), (2, 71, 'Bergen', NULL, NULL), (3, 1, 'Bergen', NULL, NULL)",
        feature("people", "city", "links: same,"));
    town.write("people.csv", "id,city\n1,Oslo\n2,Bergen\n");
    town.write("same.csv", "holder,known_as,entity\nmembers,71,1\nmembers,72,2\n");
    town.once(1).succeeds();

    desk.execute("UPDATE members SET person = 72 WHERE id > 1");
    repair("city");

    assertThat(values("city")).containsExactly("Oslo", "Bergen", "Bergen");
  }

  private void prepare(String members, String features) {
    desk =
        Store.sqlite(folder.resolve("desk.db"))
            .execute(
                "CREATE TABLE members (id INT PRIMARY KEY, person INT, city TEXT, street TEXT, born TEXT)",
                "INSERT INTO members VALUES " + members);
    town = new Workspace(folder, PIPELINE + features);
  }

  private static String feature(String supplier, String column, String settings) {
    return "  %2$s: {%3$s suppliers: {%1$s: {entity: id, value: %2$s}}, users: {members: {entity: person, value: %2$s}}}\n"
        .formatted(supplier, column, settings);
  }

  private void repair(String... columns) {
    for (String column : columns) {
      Cli.run(Map.of(), "repair", "enable", town.file().toString(), "desk", "members." + column)
          .succeeds();
    }
    town.cli("wrapper", "desk", "--once").succeeds();
  }

  private List<String> values(String columns) {
    return desk.rows("SELECT " + columns + " FROM members ORDER BY id");
  }
}
