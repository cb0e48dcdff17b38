package io.catchment.jobs.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.testing.Workspace;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoveryTest {
  private static final int ROWS = 5000;

  @TempDir Path folder;

  /**
   * The rows are enough for files of state of their own, which a later checkpoint could share with
   * the savepoint.
   */
  @Test
  void aCrashSoonAfterACleanStopLosesNothing() throws Exception {
    var workspace =
        new Workspace(
            folder,
            """
            name: counts
            epoch: 100ms
            tables: {items: {columns: {id: INT, note: STRING}, key: id}}
            inputs: {feed: {type: changelog, path: changes}}
            views: {notes: {sql: "SELECT count(DISTINCT note) AS n FROM items"}}
            """);
    workspace.append(
        IntStream.range(0, ROWS)
            .mapToObj(
                id -> Workspace.put("items", "{'id':%d,'note':'a note on %1$d'}".formatted(id)))
            .toArray(String[]::new));
    workspace.once(1).succeeds();

    workspace.append(Workspace.delete("items", "{'id':0}"));
    try (LocalRun crashing = workspace.start(1)) {
      Workspace.awaitRead(crashing, ROWS + 1);
    }
    workspace.append(Workspace.delete("items", "{'id':1}"));
    workspace.once(1).succeeds();

    assertThat(workspace.show("notes")).containsExactly(String.valueOf(ROWS - 2));
  }
}
