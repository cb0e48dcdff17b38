package io.catchment.jobs.wrapper;

import static io.catchment.jobs.wrapper.Rig.mismatch;
import static io.catchment.jobs.wrapper.Rig.resolved;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RepairUndoTest extends WithARig {
  @Test
  void takesRepairsByNumberOrTime() throws Exception {
    Client client = startWithMembers(4);
    rig.enable("members.email", "");
    for (int id = 1; id <= 4; id++) {
      rig.publish(mismatch(id, "old", "new"));
      rig.pass(Duration.ofMinutes(1));
    }
    List<String> times = client.all("/audit", "entries", "time").subList(2, 6);

    rig.cli("repair undo", "--since", times.get(1), "--until", times.get(2)).succeeds();
    assertThat(emails()).containsExactly("new", "old", "new", "new");
    assertThat(rig.cli("repair log", "--format", "csv").out()).containsPattern(",repaired,.*,6\n");
    rig.cli("repair undo", "--repair", "6").succeeds();
    assertThat(emails()).containsExactly("new", "old", "new", "old");
    assertThat(rig.cli("repair undo", "--since", "1h").succeeds().err()).contains("2 of 4");
    assertThat(emails()).containsOnly("old");

    rig.cli("repair undo").refuses("say which repairs");
    rig.cli("repair undo", "--repair", "1").refuses("no such repair with the number 1");
    rig.cli("repair undo", "--column", "members.emial").refuses("Did you mean");
    rig.cli("repair undo", "--since", "2026-03-25T14:00").refuses("with its offset");
  }

  @Test
  void aRepairThatWasUndoneIsNotMadeAgainButAnotherIs() throws Exception {
    startWithMembers(1);
    rig.enable("members.email", "");
    rig.publish(mismatches(1));
    rig.work();
    rig.publish(resolved(1));
    rig.work();
    rig.cli("repair undo", "--column", "members.email").succeeds();

    rig.publish(mismatches(1));
    rig.start();
    rig.enable("members.email", "");
    rig.pass(Duration.ofDays(1));
    assertThat(rig.actions()).containsExactly("1 undone");
    assertThat(emails()).containsExactly("old");

    rig.publish(mismatch(1, "old", "newer"));
    rig.work();
    assertThat(emails()).containsExactly("newer");
  }

  @Test
  void undoesARepairThatChangedTheNameOfItsRowsEntity() throws Exception {
    start(Rig.PIPELINE.replace("entity: person", "entity: email"), Rig.MEMBERS, members(1));
    rig.enable("members.email", "");
    rig.publish(mismatch(1, "old", "new").put("known_as", "old"));
    rig.work();
    assertThat(emails()).containsExactly("new");

    rig.cli("repair undo", "--column", "members.email").succeeds();

    assertThat(emails()).containsExactly("old");
  }

  @Test
  void putsAValueBackAsItWasSpelt() throws Exception {
    start(
        Rig.PIPELINE.replace("email: STRING", "email: TIMESTAMPTZ"),
        Rig.MEMBERS,
        "INSERT INTO members VALUES (1, 1, '2026-03-01 10:30:00+02:00', '')");
    rig.enable("members.email", "");
    rig.publish(mismatch(1, "2026-03-01T08:30:00Z", "2027-01-01T00:00:00Z"));
    rig.work();
    assertThat(rig.actions()).containsExactly("1 repaired");

    rig.cli("repair undo", "--column", "members.email").succeeds();

    assertThat(emails()).containsExactly("2026-03-01 10:30:00+02:00");
  }

  @Test
  void aRepositoryOfFormat1OpensWholeAndItsRepairsCanBeUndone() throws Exception {
    String dump =
        Files.readString(Path.of("src/test/resources/io/catchment/jobs/wrapper/format-1.sql"));
    prepare(Rig.PIPELINE, dump.strip().split(";"));
    rig.publish();
    // As a later reader of Avro gives them.
    rig.publish(
        mismatch(2, "old", "new")
            .put("origin", "desk/desk.members")
            .put("since", 2)
            .putNull("column"),
        mismatch(1, "old", "new")
            .put("origin", "desk/desk.members")
            .put("since", 2)
            .putNull("column"));

    rig.start();
    assertThat(rig.actions()).containsExactly("2 repaired", "1 held");
    assertThat(store.rows("SELECT format FROM catchment_wrappers")).containsExactly("2");
    assertThat(rig.cli("token list").out()).containsPattern("app +read,notify");
    assertThat(rig.cli("repair list").out()).containsPattern("members.email +paused +1");

    rig.cli("repair undo", "--repair", "3").succeeds();
    assertThat(emails()).containsExactly("old", "old");
    rig.publish(resolved(1).put("origin", "desk/desk.members"));
    rig.work();
    assertThat(rig.actions()).containsExactly("2 undone");
  }
}
