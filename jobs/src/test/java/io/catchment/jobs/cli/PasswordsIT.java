package io.catchment.jobs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.testing.PostgresServer;
import io.catchment.jobs.testing.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Searches all that a local run leaves behind for its passwords. {@link ClusterIT} does a cluster.
 */
class PasswordsIT {
  @TempDir Path folder;

  @Test
  void noneIsShownOrKeptWhetherTheLoginsWorkOrFail() throws Exception {
    try (var postgres = PostgresServer.start()) {
      var everything = new EveryConnector(folder, "guarded", postgres);
      Workspace workspace = everything.workspace();
      List<Cli> commands = new ArrayList<>();
      commands.add(workspace.once(1).succeeds());
      assertThat(workspace.show("everything")).hasSameElementsAs(everything.expected());
      commands.add(workspace.cli("explain").succeeds());

      everything.lockOut();
      Cli checked = workspace.cli("check");
      checked.refuses("refused the password");
      Cli resumed = workspace.once(1);
      assertThat(resumed.status()).isEqualTo(1);
      assertThat(resumed.err()).contains("password authentication failed");
      commands.addAll(List.of(checked, resumed));
      everything.letIn();
      workspace.edit("user: cdc", "user: nobody");
      Cli refused = workspace.once(1);
      assertThat(refused.status()).isEqualTo(1);
      assertThat(refused.err()).contains("nobody");
      commands.add(refused);

      Map<String, String> seen = Passwords.filesIn(workspace.path(".catchment"));
      assertThat(seen.get(workspace.path(".catchment/guarded/catchment.log").toString()))
          .contains("password authentication failed", "nobody");
      seen.putAll(everything.streams());
      seen.put("the commands", commands.toString());
      Passwords.assertNoneIn(seen);
    }
  }
}
