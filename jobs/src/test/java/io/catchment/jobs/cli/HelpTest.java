package io.catchment.jobs.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.cli.process.Terminal;
import io.catchment.jobs.testing.Walkthrough;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The examples in {@code --help}, and completion in a real shell. */
class HelpTest {
  @TempDir Path folder;

  private static CommandLine commands() {
    var nowhere = new PrintWriter(new StringWriter());
    return Main.commands(new Terminal(nowhere, nowhere, Map.of()));
  }

  private static Stream<String> names(CommandLine command) {
    return Stream.concat(
        Stream.of(command.getCommandSpec().qualifiedName()),
        command.getSubcommands().values().stream().flatMap(HelpTest::names));
  }

  static Stream<String> names() {
    return names(commands());
  }

  static Stream<String> examples() {
    return Examples.all().stream().map(Examples.Example::line);
  }

  @ParameterizedTest
  @MethodSource("names")
  void theHelpOfEachCommandEndsWithExamplesOfIt(String command) {
    String help =
        Cli.run(Map.of(), Walkthrough.words(command + " --help").toArray(String[]::new))
            .succeeds()
            .out();
    assertThat(help).containsPattern("\nExamples:\n  # .+\n  .*" + command);
  }

  @ParameterizedTest
  @MethodSource("examples")
  void eachExampleParses(String line) {
    String command = line.replaceFirst("^source <\\((.*)\\)$", "$1");
    assertThat(command).startsWith("catchment ");
    assertThat(
            commands().parseArgs(Walkthrough.words(command).toArray(String[]::new)).hasSubcommand())
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "catchment wh, why",
    "catchment why pipeline.yaml v --wh, --where",
    "catchment show pipeline.yaml v --format j, json",
    "catchment run pipe, pipeline.yaml"
  })
  void bashCompletes(String typed, String completed) throws Exception {
    Files.writeString(
        folder.resolve("script"), Cli.run(Map.of(), "completion", "bash").succeeds().out());
    Files.createFile(folder.resolve("pipeline.yaml"));
    Process bash =
        new ProcessBuilder(
                "bash",
                "--norc",
                "-c",
                """
                source ./script
                COMP_LINE=$1 COMP_WORDS=($1)
                COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                [[ $(complete -p catchment) =~ -F\\ ([^ ]+) ]] && ${BASH_REMATCH[1]} 2>/dev/null
                echo "${COMPREPLY[*]}"
                """,
                "bash",
                typed)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip())
        .isEqualTo(completed);
  }

  @Test
  void refusesAShellThatItCannotServe() {
    Cli.run(Map.of(), "completion", "fish").refuses("bash and zsh");
  }
}
