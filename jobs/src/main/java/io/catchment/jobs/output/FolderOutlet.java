package io.catchment.jobs.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import io.catchment.jobs.json.Json;
import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.plan.Streams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.api.connector.sink2.Sink;

/** A folder that a {@link FolderSink} writes. */
record FolderOutlet(Path root) implements Outlet {

  @Override
  public void check() {
    Path existing = root;
    while (!Files.exists(existing)) {
      existing = requireNonNull(existing.getParent());
    }
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      throw new Mistake(
          "the output cannot be written, since "
              + existing
              + " is not a writable folder. Choose another with --out.");
    }
  }

  @Override
  public long lastEpoch() {
    List<Path> folders = list(root.resolve(Streams.EPOCHS));
    long last = 0;
    for (int i = folders.size() - 1; i >= 0 && last == 0; i--) {
      last =
          records(list(folders.get(i))).stream()
              .mapToLong(record -> record.path("epoch").asLong())
              .max()
              .orElse(0);
    }
    return last;
  }

  @Override
  public Sink<Publication> open() {
    return new FolderSink(root.toString());
  }

  @Override
  public Cursor read(String stream) {
    NavigableMap<Path, Set<Path>> seen = new TreeMap<>();
    return () -> {
      for (Path folder : list(root.resolve(stream))) {
        // Commits are at most a few epochs out of order, so only the last two folders can still
        // grow.
        if (seen.size() == 2 && folder.compareTo(seen.firstKey()) < 0) {
          continue;
        }
        Set<Path> files = seen.computeIfAbsent(folder, unused -> new HashSet<>());
        if (seen.size() > 2) {
          seen.pollFirstEntry();
        }
        List<JsonNode> records = records(list(folder).stream().filter(files::add).toList());
        if (!records.isEmpty()) {
          return records;
        }
      }
      return List.of();
    };
  }

  @Override
  public String location() {
    return root.toString();
  }

  /** What is committed in a folder, in order of name. */
  private static List<Path> list(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(entry -> !String.valueOf(entry.getFileName()).matches("[._].*"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<JsonNode> records(List<Path> files) {
    List<JsonNode> records = new ArrayList<>();
    for (Path file : files) {
      try (MappingIterator<JsonNode> lines =
          Json.MAPPER.readerFor(JsonNode.class).readValues(file.toFile())) {
        lines.readAll(records);
      } catch (IOException e) {
        throw new Mistake(
            file
                + " is not a file of JSON records as Catchment writes them. Restore it, or move it away.");
      }
    }
    return records;
  }
}
