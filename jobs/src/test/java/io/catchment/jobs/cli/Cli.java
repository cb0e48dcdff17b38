package io.catchment.jobs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.cli.process.Terminal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;

/** One command, run in this process. */
public record Cli(int status, String out, String err) {
  public static Cli run(Map<String, String> environment, String... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Main.run(new Terminal(new PrintWriter(out), new PrintWriter(err), environment), args);
    assertThat(err.toString()).doesNotContain("\tat ");
    return new Cli(status, out.toString(), err.toString());
  }

  public Cli succeeds() {
    assertThat(status).as(err).isZero();
    return this;
  }

  /** Asserts that the command called it the user's mistake, in these words. */
  public void refuses(String... words) {
    assertThat(status).as(err).isEqualTo(2);
    assertThat(err).contains(words);
  }
}
