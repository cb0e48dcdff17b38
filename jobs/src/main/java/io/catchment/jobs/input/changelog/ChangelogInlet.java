package io.catchment.jobs.input.changelog;

import static java.util.stream.Collectors.toMap;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Halt;
import io.catchment.jobs.input.Inlet;
import io.catchment.jobs.input.Positions;
import io.catchment.schemas.pipeline.ChangelogConnector;
import io.catchment.schemas.pipeline.Input;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Source;

/** A file or folder of change events. */
public record ChangelogInlet(Input input, ChangelogConnector changelog) implements Inlet {
  @Override
  public List<String> check(boolean resuming) {
    Path root = Path.of(changelog.path());
    if (!Files.exists(root)) {
      return List.of(input.place().say(root + " does not exist, so the input is empty for now."));
    }
    try {
      List<Listing.Entry> files = Listing.of(root);
      for (Listing.Entry file : files) {
        if (!Files.isReadable(file.path())) {
          throw new AccessDeniedException(file.path().toString());
        }
      }
      return Listing.surprise(files).map(input.place()::say).stream().toList();
    } catch (IOException e) {
      throw input.place().mistake(e.getMessage() + " cannot be read. Check its permissions.");
    }
  }

  /** A file may have been renamed. */
  @Override
  public void checkHistory(Positions old) throws IOException {
    List<Listing.Entry> files = Listing.of(Path.of(changelog.path()));
    Map<String, Listing.Entry> byName = files.stream().collect(toMap(Listing.Entry::name, f -> f));
    for (Map.Entry<String, Bookmark> file : bookmarks(old).entrySet()) {
      Bookmark mark = file.getValue();
      if (mark.bytes() > 0
          && !anyFits(mark, Stream.ofNullable(byName.get(file.getKey())).toList())
          && !anyFits(mark, files)) {
        throw input
            .place()
            .mistake(
                "its history is not whole: no file starts with the %d bytes that were read from %s. %s"
                    .formatted(mark.bytes(), file.getKey(), Halt.CANNOT_REBUILD));
      }
    }
  }

  @Override
  public void replay(Positions old, Consumer<Arrival> output) throws IOException {
    Map<String, Bookmark> read = bookmarks(old);
    for (Listing.Entry file : Listing.of(Path.of(changelog.path()))) {
      long bytes = read.getOrDefault(file.name(), Bookmark.START).bytes();
      var start = new Listing.Entry(file.name(), file.path(), bytes);
      try (Lines lines = new Lines(start, Bookmark.START, input.place())) {
        while (lines.read(output)) {}
      }
    }
  }

  private static Map<String, Bookmark> bookmarks(Positions old) throws IOException {
    Map<String, Bookmark> read = new TreeMap<>();
    old.read(new Bookmarks.Serializer()).forEach(split -> read.putAll(split.files()));
    return read;
  }

  private static boolean anyFits(Bookmark mark, List<Listing.Entry> files) throws IOException {
    for (Listing.Entry entry : files) {
      try (FileChannel file = FileChannel.open(entry.path())) {
        if (mark.fits(file)) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public Source<Arrival, ?, ?> source() {
    return new ChangelogSource(changelog.path(), input.place());
  }

  @Override
  public boolean isParallel() {
    return false;
  }
}
