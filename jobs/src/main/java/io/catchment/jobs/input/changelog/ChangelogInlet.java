package io.catchment.jobs.input.changelog;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Inlet;
import io.catchment.schemas.pipeline.ChangelogConnector;
import io.catchment.schemas.pipeline.Input;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

  @Override
  public Source<Arrival, ?, ?> source() {
    return new ChangelogSource(changelog.path(), input.place());
  }

  @Override
  public boolean isParallel() {
    return false;
  }
}
