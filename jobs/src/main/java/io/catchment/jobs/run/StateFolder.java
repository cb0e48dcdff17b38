package io.catchment.jobs.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.flow.Manifest;
import io.catchment.jobs.json.Json;
import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Pipeline;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.types.BadValue;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Where a local run keeps its state: Flink's checkpoints and savepoints, and {@code manifest.json},
 * which says what they were made for and which epoch the output must have reached.
 */
public final class StateFolder {
  private static final String START_OVER =
      "To start over, give the run a new --state and a new output; --rebuild is not available in this version.";
  private static final int FLINK_METADATA_MAGIC = 0x4960672d;

  /** A complete checkpoint or savepoint. */
  record Snapshot(long epoch, Path folder) {}

  private final Path root;

  public StateFolder(Path root) {
    this.root = root.toAbsolutePath().normalize();
  }

  /** The folder that a pipeline has unless the user names another. */
  public static StateFolder beside(Path pipelineFile, Pipeline pipeline) {
    return beside(pipelineFile, pipeline.name());
  }

  public static StateFolder beside(Path pipelineFile, String name) {
    return new StateFolder(
        pipelineFile.toAbsolutePath().resolveSibling(".catchment").resolve(name));
  }

  public boolean hasState() throws IOException {
    return latest().isPresent();
  }

  public Path root() {
    return root;
  }

  public Path log() {
    return root.resolve("catchment.log");
  }

  Path checkpoints() {
    return root.resolve("catchment-checkpoints");
  }

  Path savepoints() {
    return root.resolve("catchment-savepoints");
  }

  /** RocksDB's working copy and Flink's temporary files. Nothing in it outlives a run. */
  Path scratch() {
    return root.resolve("catchment-scratch");
  }

  /** Keeps other runs out until the result is closed, or this process ends. */
  public Closeable lock() {
    try {
      Files.createDirectories(root);
      FileChannel file =
          FileChannel.open(
              root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (file.tryLock() == null) {
        file.close();
        throw new OverlappingFileLockException();
      }
      return file;
    } catch (OverlappingFileLockException e) {
      throw new Mistake("another run is using the state in " + root + ". Stop it first.");
    } catch (IOException e) {
      throw new Mistake(
          "the state cannot be kept in "
              + root
              + ", which is not a writable folder. Choose another with --state.");
    }
  }

  /**
   * Throws a {@link Mistake} unless state, pipeline and output belong together.
   *
   * @return the epoch from which a run would go on, or 0 for a first run
   */
  public long checkFits(Job job) throws IOException {
    Optional<Snapshot> latest = latest();
    if (latest.isEmpty()) {
      job.checkOutputIsNew("Name the state that wrote them with --state. " + START_OVER);
      return 0;
    }
    JsonNode saved = saved();
    Optional<String> misfit = Manifest.parse(saved).misfit(Manifest.of(job.plan()));
    if (misfit.isPresent()) {
      throw new Mistake(
          "the state in "
              + root
              + " does not fit the pipeline: "
              + misfit.get()
              + ". Undo the edit to go on. "
              + START_OVER);
    }
    long published = job.outlet().lastEpoch();
    long committed = saved.path("committed").asLong();
    if (published > latest.get().epoch() || published < committed) {
      throw new Mistake(
          "the output (%s) is at epoch %d and the state in %s at epoch %d, so they do not belong together. %s"
              .formatted(
                  job.outlet().location(), published, root, latest.get().epoch(), START_OVER));
    }
    return latest.get().epoch();
  }

  /** Whether the state has parts that the plan has no use for. */
  boolean hasMoreThan(Plan plan) throws IOException {
    return !Manifest.parse(saved()).removedIn(Manifest.of(plan)).isEmpty();
  }

  Optional<Snapshot> latest() throws IOException {
    List<Snapshot> snapshots = new ArrayList<>();
    for (Path parent : List.of(checkpoints(), savepoints())) {
      if (Files.isDirectory(parent)) {
        for (Path metadata : metadataBelow(parent)) {
          snapshots.add(new Snapshot(epochOf(metadata), requireNonNull(metadata.getParent())));
        }
      }
    }
    return snapshots.stream().max(Comparator.comparingLong(Snapshot::epoch));
  }

  /** Records that the state is that of {@code plan}, and that the output has reached an epoch. */
  void record(Plan plan, long committedEpoch) throws IOException {
    Path next = root.resolve("manifest.json.next");
    Files.writeString(
        next,
        Manifest.of(plan).toJson().put("committed", committedEpoch).toPrettyString() + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.WRITE,
        StandardOpenOption.SYNC);
    Files.move(next, root.resolve("manifest.json"), StandardCopyOption.ATOMIC_MOVE);
  }

  void clearScratch() throws IOException {
    delete(scratch());
  }

  /** A savepoint refers to nothing outside its folder, so all older state can go. */
  void keepOnly(Path savepoint) throws IOException {
    delete(checkpoints());
    try (Stream<Path> all = Files.list(savepoints())) {
      for (Path other : all.filter(folder -> !folder.endsWith(savepoint.getFileName())).toList()) {
        delete(other);
      }
    }
  }

  private JsonNode saved() throws IOException {
    Path file = root.resolve("manifest.json");
    try {
      JsonNode saved = Json.parse(Files.readAllBytes(file));
      if (saved.has("format")) {
        return saved;
      }
    } catch (NoSuchFileException | BadValue e) {
      throw damaged(file);
    }
    throw damaged(file);
  }

  private static List<Path> metadataBelow(Path parent) throws IOException {
    List<Path> found = new ArrayList<>();
    // A running job deletes old checkpoints while `check` looks, which File.listFiles takes in its
    // stride.
    for (File child :
        requireNonNullElse(parent.toFile().listFiles(File::isDirectory), new File[0])) {
      Path metadata = child.toPath().resolve("_metadata");
      found.addAll(Files.exists(metadata) ? List.of(metadata) : metadataBelow(child.toPath()));
    }
    return found;
  }

  /** Flink's metadata starts with a magic number, its version and the checkpoint's id. */
  private long epochOf(Path metadata) throws IOException {
    try (DataInputStream in = new DataInputStream(Files.newInputStream(metadata))) {
      if (in.readInt() != FLINK_METADATA_MAGIC || in.readInt() <= 0) {
        throw damaged(metadata);
      }
      return in.readLong();
    } catch (NoSuchFileException superseded) {
      return 0;
    } catch (EOFException e) {
      throw damaged(metadata);
    }
  }

  private static Mistake damaged(Path file) {
    return new Mistake(
        file + " is missing or damaged. Restore the state from a copy. " + START_OVER);
  }

  private static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      PathUtils.deleteDirectory(folder);
    }
  }
}
