package io.catchment.benchmark;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** Writes seeded change events to a changelog file. */
final class Events implements AutoCloseable {
  private final Random random = new Random(1);
  private final Map<String, Integer> rows = new HashMap<>();
  private final BufferedWriter file;
  private long count;

  Events(Path file) throws IOException {
    this.file = Files.newBufferedWriter(file);
  }

  long count() {
    return count;
  }

  int random(int bound) {
    return random.nextInt(bound);
  }

  int newId(String table) {
    return rows.merge(table, 1, Integer::sum);
  }

  int oldId(String table) {
    return 1 + random(rows.getOrDefault(table, 1));
  }

  void put(String table, String fields) {
    write(
        "{\"before\":null,\"after\":{"
            + fields
            + "},\"source\":{\"table\":\""
            + table
            + "\"},\"op\":\"u\"}\n");
  }

  void delete(String table, String key) {
    write(
        "{\"before\":{"
            + key
            + "},\"after\":null,\"source\":{\"table\":\""
            + table
            + "\"},\"op\":\"d\"}\n");
  }

  private void write(String line) {
    try {
      file.write(line);
      count++;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
