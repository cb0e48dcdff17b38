package io.catchment.jobs.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareTest {
  @TempDir Path folder;
  private String master;

  @BeforeEach
  void writeMaster() throws IOException {
    master =
        write(
            "master.csv",
            "Shop list\nID,Full Name,city,price,note\n1,Ada,Rome,1.50,x\n2,Bo,Oslo,2,\n3,Cy,,3,\n10,=Di,Bern,4,\n");
  }

  @Test
  void summarisesTwoFilesByColumn() throws IOException {
    String copy =
        write(
            "copy.json",
            """
            [{"nr": 1, "full_name": "Ada", "town": "Rome\\u00a0", "price": 1.5, "age": 7},
             {"nr": 2, "full_name": "Bo", "town": null, "price": 2},
             {"nr": 3, "full_name": "Cy", "town": "Lyon", "price": 3},
             {"nr": 5, "full_name": "Ed", "town": "Kiel", "price": 5}]
            """);
    Cli run =
        compare(
            master,
            copy,
            "--key=id=nr",
            "--column=city=town",
            "--type=price=NUMERIC",
            "--examples=2");
    assertThat(run.status()).as(run.err()).isEqualTo(3);
    assertThat(run.out().replace(folder + "/", "").replace('\u00a0', '~'))
        .isEqualTo(
            """
            A: master.csv, 4 rows
            B: copy.json, 4 rows

            difference   rows  key  A       B
            (only in A)  1     10
            (only in B)  1     5
            city         3     1    "Rome"  "Rome~"  B has U+00A0 NO-BREAK SPACE at character 5
                               2    "Oslo"  NULL

            Equal in all rows that both have: full_name, price.
            Columns only in A, not compared: note.
            Columns only in B, not compared: age.
            """);
  }

  @Test
  void readsAFileInTheTypesOfADatabase() throws SQLException {
    String url = "jdbc:sqlite:" + folder.resolve("shop.db");
    try (Connection database = DriverManager.getConnection(url);
        Statement sql = database.createStatement()) {
      sql.execute("CREATE TABLE shops (id INT, \"Full Name\" TEXT, price DECIMAL(5,1))");
      sql.execute("INSERT INTO shops VALUES (1,'ADA',1.5), (2,'Bo',2), (3,'Cy',3), (10,'Di',4)");
    }
    Cli run =
        compare(master, url, "--table=shops", "--key=id", "--compare=lower(value)", "--format=csv");
    assertThat(run.status()).as(run.err()).isEqualTo(3);
    assertThat(run.out().lines())
        .containsExactly("difference,key,a,b,note", "full_name,10,'=Di,Di,");

    assertThat(
            compare(url, master, "--table=shops", "--key=id", "--ignore=full name")
                .succeeds()
                .out())
        .contains("No difference found.");
  }

  @Test
  void rowsThatCannotBeComparedAreNoAllClear() throws IOException {
    String keys = write("keys.csv", "id\n1\n2\n3\n10\n10\n");
    Cli run = compare(master, keys, "--key=id", "--format=json");
    assertThat(run.status()).as(run.err()).isEqualTo(3);
    assertThat(run.err()).contains("warning: B: 1 row is missing", "has the same key");
    assertThat(Json.parse(run.out().getBytes(UTF_8)).get("differences").findValuesAsText("rows"))
        .containsExactly("0", "0");
  }

  @Test
  void saysWhatIsWrongWithoutAPipelineFile() throws IOException {
    String latin = folder.resolve("latin.csv").toString();
    Files.write(Path.of(latin), "id,city\n1,Köln\n".getBytes(StandardCharsets.ISO_8859_1));
    compare(master, "none.csv", "--key=id").refuses("none.csv is not a file");
    compare(master, master, "--key=nr").refuses("no column headed \"nr\"", "--key X=Y");
    compare(master, master, "--key=id", "--column=city=cty").refuses("Did you mean \"city\"?");
    compare(master, master, "--key=id", "--column=id=city").refuses("named twice");
    compare(master, master, "--key=id", "--ignore=nte").refuses("Did you mean \"note\"?");
    compare(master, master, "--key=id", "--type=cost=INT").refuses("no column \"cost\"");
    compare(master, master, "--key=id", "--tolerance=1").refuses("--type");
    compare(master, "jdbc:sqlite:none.db", "--key=id").refuses("--table");
    compare(master, latin, "--key=id").refuses("encoding", "--with-b");
    Cli misspelt = compare(master, latin, "--key=id", "--with-b=encodng=latin1");
    misspelt.refuses("Did you mean \"encoding\"?");
    assertThat(misspelt.err()).doesNotContain("pipeline.yaml");
  }

  private String write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static Cli compare(String... arguments) {
    return Cli.run(
        Map.of(), Stream.concat(Stream.of("compare"), Stream.of(arguments)).toArray(String[]::new));
  }
}
