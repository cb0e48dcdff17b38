package io.catchment.jobs.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * A text file of cases, each {@code given => expected} on a line. Lines that start with # are
 * titles.
 */
public final class CaseFile {
  /** Asserts one case. */
  public interface Check {
    void accept(String given, String expected) throws Exception;
  }

  private CaseFile() {}

  public static Stream<DynamicTest> tests(Class<?> owner, String name, Check check)
      throws IOException {
    try (InputStream in = owner.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(line -> line.split(" +=> *", 2))
          .map(parts -> DynamicTest.dynamicTest(parts[0], () -> check.accept(parts[0], parts[1])));
    }
  }
}
