package io.catchment.jobs.wrapper;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.cli.Cli;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OwnerSettingsTest extends WithARig {
  @Test
  void onlyAHoldersValueThatIsAPlainColumnCanBeRepaired() throws IOException {
    prepare(Rig.PIPELINE, Rig.MEMBERS);

    rig.cli("repair enable", "members.emial").refuses("Did you mean \"members.email\"?");
    rig.cli("repair enable", "email").refuses("no TABLE.COLUMN \"email\"");
    rig.cli("repair enable", "people.email").refuses("no TABLE.COLUMN");
    rig.cli("repair enable", "members.person").refuses("members.person cannot be repaired");
    rig.cli("repair enable", "members.email", "--cap", "0").refuses("at least 1");
    rig.cli("repair disable", "members.emial").refuses("Did you mean");
    assertThat(rig.cli("repair disable", "members.email").succeeds().err()).contains("off already");

    rig.cli("repair enable", "members.email", "--cap", "7", "--dry-run").succeeds();
    assertThat(rig.cli("repair list", "--format", "csv").succeeds().out().lines())
        .containsExactly("column,mode,cap,last_hour", "members.email,dry_run,7,0");

    rig.workspace.edit("entity: person, value: email", "entity: person, value: lower(email)");
    rig.cli("repair enable", "members.email").refuses("cannot be repaired");
    assertThat(rig.cli("repair disable", "members.email").succeeds().err()).contains("is off");

    rig.workspace.edit("lower(email)", "email");
    rig.workspace.edit("STRING}, key: [id]}\ninputs", "STRING}, key: [id, email]}\ninputs");
    rig.cli("repair enable", "members.email").refuses("neither in the key");
  }

  @Test
  void schedulesAreSetListedAndRemoved() throws IOException {
    prepare(Rig.PIPELINE, Rig.MEMBERS);

    rig.cli("schedule set", "Members", "--every", "2h").succeeds();
    assertThat(rig.cli("schedule list").succeeds().out()).containsPattern("members +7200s");
    rig.cli("schedule set", "members", "--every", "soon").refuses("such as 10s");
    rig.cli("schedule set", "people").refuses("no table \"people\"");
    rig.cli("schedule remove", "members").succeeds();
    rig.cli("schedule remove", "members").refuses("no schedule for \"members\"");

    rig.workspace.edit("type: changelog, path: changes", "type: jdbc");
    rig.cli("schedule set", "members").refuses("finds the changes in its database by itself");
  }

  @Test
  void saysWhatAWrapperNeeds() throws IOException {
    prepare(Rig.PIPELINE, Rig.MEMBERS);

    rig.cli("token add", "two words").refuses("letters, digits");
    rig.cli("token add", "app", "--rights", "write").refuses("--rights");
    rig.cli("token add", "app", "--database", "x").refuses("--database chooses");
    rig.cli("token add", "app", "--server", "x").refuses("--server chooses");
    rig.cli("wrapper", "--topic", "x").refuses("--topic is for a kafka input");
    rig.cli("wrapper", "--once", "--port", "1").refuses("takes no --port");
    rig.cli("wrapper", "--port", "70000").refuses("from 0 to 65535");
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      rig.cli("wrapper", "--port", String.valueOf(taken.getLocalPort()))
          .refuses("Choose another --port");
    }
    Cli.run(Map.of(), "token").refuses("subcommand");
    rig.workspace.cli("wrapper", "dsek").refuses("Did you mean \"desk\"?");
    rig.workspace
        .cli("wrapper", "registry")
        .refuses("input \"registry\"", "Name that with \"url\"");

    rig.workspace.edit("type: changelog, path: changes", "type: jdbc");
    rig.workspace.edit("desk.db", "misspelt.db");
    rig.cli("token add", "app").refuses("the database says");
    assertThat(folder.resolve("misspelt.db")).doesNotExist();

    rig.workspace.edit("path: registry", "path: registry, password: x");
    rig.workspace.cli("check").refuses("\"password\" is for the database");
  }
}
