package io.catchment.jobs.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class LogFileTest {
  @Test
  @EnabledOnOs(OS.LINUX)
  void aLogOnAFullDiskLeavesTheTerminalAlone(@TempDir Path folder) throws Exception {
    Path log = Files.createSymbolicLink(folder.resolve("log"), Path.of("/dev/full"));
    var printed = new ByteArrayOutputStream();
    PrintStream terminal = System.err;
    LogFile.silence();
    System.setErr(new PrintStream(printed));
    try (Closeable unused = LogFile.writeTo(log, UnaryOperator.identity())) {
      Logger.getLogger("test").warning("does not fit");
    } finally {
      System.setErr(terminal);
      LogFile.silence();
    }

    assertThat(printed.toByteArray()).isEmpty();
  }
}
