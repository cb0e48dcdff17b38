package io.catchment.jobs.wrapper;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a folder, and closes the wrapper that it has started there. */
public abstract class WithARig {
  @TempDir protected Path folder;
  protected Store store;
  protected Rig rig;

  /** An empty database. */
  Store newStore() {
    return Store.sqlite(folder.resolve("desk.db"));
  }

  protected void prepare(String pipeline, String... statements) {
    store = newStore().execute(statements);
    rig = new Rig(folder, pipeline, store);
  }

  protected Client start(String pipeline, String... statements) throws InterruptedException {
    prepare(pipeline, statements);
    return rig.start();
  }

  /** Members 1 to n, each with the email "old". */
  protected Client startWithMembers(int count) throws InterruptedException {
    return start(Rig.PIPELINE, Rig.MEMBERS, members(count));
  }

  protected static String members(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(id -> "(%d, %d, 'old', 'secret')".formatted(id, id))
        .collect(joining(", ", "INSERT INTO members VALUES ", ""));
  }

  /** To members 1 to n: "old" should be "new". */
  protected static ObjectNode[] mismatches(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(id -> Rig.mismatch(id, "old", "new"))
        .toArray(ObjectNode[]::new);
  }

  protected List<String> emails() {
    return store.rows("SELECT email FROM members ORDER BY id");
  }

  @AfterEach
  void stop() {
    if (rig != null) {
      rig.close();
    }
  }
}
