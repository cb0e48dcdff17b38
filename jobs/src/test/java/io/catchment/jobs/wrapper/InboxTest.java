package io.catchment.jobs.wrapper;

import static io.catchment.jobs.wrapper.Rig.mismatch;
import static io.catchment.jobs.wrapper.Rig.resolved;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InboxTest extends WithARig {
  @Test
  void aMessageThatTheBacklogResolvesOrReplacesIsRecordedButNotApplied() throws Exception {
    prepare(Rig.PIPELINE, Rig.MEMBERS, members(2));
    rig.cli("repair enable", "members.email").succeeds();
    rig.publish(mismatches(2));
    rig.publish(IntStream.range(100, 700).mapToObj(Rig::resolved).toArray(ObjectNode[]::new));
    rig.publish(resolved(1), mismatch(2, "old", "newer"));

    rig.start();

    assertThat(emails()).containsExactly("old", "newer");
    assertThat(store.rows("SELECT COUNT(*) FROM catchment_messages")).containsExactly("604");
  }

  @Test
  void anOlderOrRepeatedMessageIsIgnoredPerIdentity() throws Exception {
    Client client = startWithMembers(3);
    rig.publish(mismatch(1, "old", "first"), mismatch(2, "old", "first"));
    rig.publish(mismatch(1, "old", "second"), resolved(2));
    rig.work();
    rig.publish(
        mismatch(1, "old", "first").put("epoch", 1),
        mismatch(1, "old", "repeated").put("epoch", 2),
        mismatch(2, "old", "first").put("epoch", 1),
        mismatch(3, "old", "late").put("epoch", 1));
    rig.work();

    assertThat(client.all("/messages?limit=1", "messages", "key/id", "expected"))
        .containsExactly("1 second", "3 late");
    assertThat(client.get("/messages").ok().get("epoch").asLong()).isEqualTo(3);
  }

  @Test
  void aRestartRecordsAndRepairsNothingAgain() throws Exception {
    startWithMembers(2);
    rig.enable("members.email", "");
    rig.publish(mismatches(2));
    rig.publish(resolved(2));
    rig.work();
    store.execute("UPDATE members SET email = 'old'");

    rig.start();
    rig.enable("members.email", "");
    rig.pass(Duration.ofDays(1));

    assertThat(emails()).containsExactly("old", "old");
    assertThat(store.rows("SELECT state, action FROM catchment_messages ORDER BY number"))
        .containsExactly("open repaired", "past waiting", "resolved none");
  }

  @Test
  void anEditThatUndoesARepairUnseenIsRepairedOnceTheJobHasGoneOn() throws Exception {
    startWithMembers(1);
    rig.enable("members.email", "");
    rig.publish(mismatches(1));
    rig.work();
    store.execute("UPDATE members SET email = 'old'");
    rig.publish();

    rig.pass(Duration.ofSeconds(2));
    assertThat(emails()).as("within settle").containsExactly("old");
    rig.pass(Duration.ofSeconds(20));
    assertThat(emails()).containsExactly("new");
  }

  @Test
  void takesOnlyTheMessagesOfItsOwnInputAndSource() throws Exception {
    prepare(
        Rig.PIPELINE
            .replace(
                "person: INT, email: STRING}, key: [id]",
                "person: INT, email: STRING, pin: STRING}, key: [id], source: pin")
            .replace(
                "entity: person, value: email}",
                "entity: person, value: email, where: pin <> 'closed'}"),
        Rig.MEMBERS,
        "INSERT INTO members VALUES (1, 1, 'old', 'north'), (2, 2, 'old', 'south'), (3, 3, 'old', 'south')");
    rig.cli("repair enable", "members.email", "--source", "north").succeeds();
    rig.publish(
        mismatch(1, "old", "new").put("source", "north"),
        mismatch(2, "old", "new").put("source", "south"),
        mismatch(3, "old", "new").put("source", "north"),
        mismatch(4, "old", "new").put("source", "north").put("origin", "other/members"),
        mismatch(5, "old", "new").put("source", "north").put("holder", "people"),
        mismatch(6, null, "new")
            .put("kind", "absent")
            .putNull("source")
            .putNull("origin")
            .putNull("key"));

    Client north = rig.start(rig.site("north"), 1000);
    assertThat(rig.actions()).containsExactly("1 repaired", "3 changed", " waiting");
    assertThat(emails()).containsExactly("new", "old", "old");
    assertThat(north.all("/tables/members", "rows", "id")).containsExactly("1");
    north
        .post("{'op':'c','after':{'id':9,'pin':'south'}}")
        .refuses(422, "\"south\" is not this wrapper's");

    rig.start(rig.site("closed"), 1000);
    assertThat(rig.actions()).isEmpty();

    Client south = rig.start(rig.site("south"), 1000);
    assertThat(rig.actions()).containsExactly("2 waiting", " waiting");
    south.with(north.token()).get("/messages").refuses(401, "not known");
  }

  @Test
  void theMessagesOfAFeatureThatWasRemovedAreNoLongerOpen() throws Exception {
    startWithMembers(1);
    rig.enable("members.email", "");
    rig.publish(mismatches(1));
    rig.work();
    store.execute("UPDATE members SET email = 'old'");

    rig.workspace.edit("  email:\n", "  mail:\n");
    rig.start();
    assertThat(rig.actions()).isEmpty();

    rig.workspace.edit("  mail:\n", "  email:\n");
    rig.start();
    assertThat(rig.actions()).containsExactly("1 repaired");
    assertThat(emails()).containsExactly("old");
  }

  @Test
  void takesOnlyItsOwnDatabasesMessagesFromAChangelogOfShards() throws Exception {
    start(
        Rig.PIPELINE.replace("DATABASE", "source: '{database}', DATABASE"),
        Rig.MEMBERS,
        members(3));
    rig.enable("members.email", "");
    rig.publish(
        mismatch(1, "old", "new").put("origin", "desk/desk.members@rome"),
        mismatch(3, "old", "new").put("origin", "desk/desk.members"),
        mismatch(2, "old", "new").put("source", "other").put("origin", "desk/other.members"));
    rig.work();

    assertThat(emails()).containsExactly("new", "old", "new");
  }

  @Test
  void anOutputThatIsBehindTheInboxIsNotActedOnUntilTheOwnerSaysSo() throws Exception {
    startWithMembers(2);
    rig.publish();
    rig.publish(mismatches(2));
    rig.work();
    rig.close();
    rig.deleteOutput();
    rig.publish(mismatch(2, "old", "anew"));
    rig.cli("repair enable", "members.email").succeeds();

    rig.cli("wrapper", "--once").refuses("ends at epoch 1", "--new-output");
    assertThat(emails()).containsExactly("old", "old");

    assertThat(rig.cli("wrapper", "--once", "--new-output").succeeds().err())
        .contains("open at epoch 1: 1 repaired");
    assertThat(emails()).containsExactly("old", "anew");
  }

  @Test
  void aRepositoryOfANewerVersionIsRefused() throws Exception {
    startWithMembers(1);
    store.execute("UPDATE catchment_wrappers SET format = 3");

    rig.cli("wrapper", "--once").refuses("format 3, which needs a newer Catchment");
  }
}
