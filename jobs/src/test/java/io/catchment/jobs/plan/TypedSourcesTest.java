package io.catchment.jobs.plan;

import static io.catchment.jobs.testing.Workspace.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.expr.Evaluator;
import io.catchment.jobs.testing.CaseFile;
import io.catchment.jobs.testing.Workspace;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.types.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Levels and dropping where a source, or what a view asks of it, does not compare as its bytes. */
class TypedSourcesTest {
  private static final String UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1";

  private static final String TABLES =
      """
      name: p
      inputs: {feed: {type: changelog, path: changes}}
      tables:
        uuids: {columns: {id: INT, src: UUID}, key: id, source: src}
        tiers: {columns: {id: INT, src: "ENUM('low', 'mid', 'high')"}, key: id, source: src}
        mails: {columns: {id: INT, src: CITEXT, n: NUMERIC, d: DATE}, key: id, source: src}
        names: {columns: {id: INT, src: TEXT COLLATE utf8mb4_0900_ai_ci}, key: id, source: src}
        listed: {columns: {id: INT, src: CITEXT}, key: id, source: src, lookups: [{table: known, columns: {src: name}}]}
        known: {columns: {name: CITEXT, open: BOOLEAN}, static: known.csv}
      """;

  private static final List<String> TEXTS = List.of("acme", "ACME", "Äcme", "bolt");
  private static final Map<String, List<String>> SOURCES =
      Map.of("uuids", List.of(UUID + 1, UUID + 2), "tiers", List.of("low", "mid", "high"));

  @TempDir Path folder;

  private Workspace workspace(String sql) {
    return new Workspace(folder, TABLES + "views: {v: {sql: \"" + sql + "\"}}")
        .write("known.csv", "name,open\nAcme,true\nBOLT,false\n");
  }

  @TestFactory
  Stream<DynamicTest> sourcesThatHaveALevel() throws IOException {
    return CaseFile.tests(
        getClass(),
        "typed-sources.txt",
        (from, expected) -> {
          List<ViewPlan.Mention> mentions =
              workspace("SELECT x.id FROM " + from).plan().views().get(0).mentions();
          ViewPlan.Mention last = mentions.get(mentions.size() - 1);
          var hasLevel = Evaluator.testText(last.hasLevel(), ColumnType.STRING);
          assertThat(SOURCES.getOrDefault(last.table(), TEXTS).stream().filter(hasLevel).toList())
              .as(from)
              .hasToString(expected);
        });
  }

  @Test
  void everySpellingOfARelevantSourceIsKeptAndTheOthersAreDropped() {
    Workspace work =
        workspace(
                "SELECT m.id, l.id AS other, u.id AS third FROM mails m JOIN listed l USING (src), uuids u WHERE m.src = 'Acme' AND u.src = '"
                    + UUID
                    + "1'")
            .append(
                put("mails", "{'id':1,'src':'ACME'}"),
                put("mails", "{'id':2,'src':'bolt'}"),
                put("listed", "{'id':3,'src':'acme'}"),
                put("listed", "{'id':4,'src':'Bolt'}"),
                put("uuids", "{'id':5,'src':'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'}"),
                put("uuids", "{'id':6,'src':'" + UUID + "2'}"));

    work.once(1).succeeds();

    assertThat(work.show("v")).containsExactly("1,3,5");
    assertThat(work.show("sources", "table", "source", "dropped"))
        .containsExactlyInAnyOrder(
            "mails ACME 0",
            "mails bolt 1",
            "listed acme 0",
            "listed Bolt 1",
            "uuids " + UUID + "1 0",
            "uuids " + UUID + "2 1");
    assertThat(work.show("relevance", "via", "source", "level"))
        .contains("m ACME 0", "l acme 0", "u " + UUID + "1 0");
  }
}
