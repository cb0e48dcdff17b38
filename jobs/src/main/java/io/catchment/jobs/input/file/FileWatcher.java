package io.catchment.jobs.input.file;

import static java.util.Objects.requireNonNull;

import io.catchment.jobs.files.BadFile;
import io.catchment.jobs.files.TableFile;
import io.catchment.jobs.files.Wanted;
import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Channel;
import io.catchment.jobs.input.file.FileGlob.Found;
import io.catchment.jobs.input.monitor.Findings;
import io.catchment.jobs.input.monitor.Ledger;
import io.catchment.jobs.input.monitor.Shape;
import io.catchment.jobs.input.monitor.Watcher;
import io.catchment.schemas.pipeline.FileConnector;
import io.catchment.schemas.pipeline.PhysicalTable;
import io.catchment.schemas.plan.TablePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reads each file once it has stood still, and again whenever it has changed and stands still. Each
 * run reads every file anew, so an edit to the options takes effect, and no change can hide behind
 * an old time.
 */
final class FileWatcher implements Watcher {
  /** How an origin has been since {@code since}; with no file, it has been missing. */
  private record Standing(Optional<Found> file, long since, boolean taken) {}

  private final FileInlet inlet;
  private final FileConnector files;
  private final Ledger ledger;
  private final Map<Row, Standing> standings = new HashMap<>();

  /** The origins that were there when the run began, and have not been taken yet. */
  private final Set<Row> awaited = new HashSet<>();

  private boolean first = true;

  FileWatcher(FileInlet inlet, Ledger ledger) {
    this.inlet = inlet;
    this.files = inlet.files();
    this.ledger = ledger;
  }

  @Override
  public boolean look(Findings findings) {
    for (TablePlan table : inlet.tables()) {
      FileGlob glob = inlet.glob(table);
      Row listing = Row.of("", table.name());
      try {
        look(table, glob, glob.list(), findings);
        ledger.forget(listing);
      } catch (IOException e) {
        ledger.fail(listing, accident(table, glob.text(), 0, cannotRead(e)), "", findings);
        awaited.removeIf(origin -> origin.reader().text().equals(table.name()));
      }
    }
    Set<Row> remembered = ledger.origins();
    standings
        .entrySet()
        .removeIf(entry -> entry.getValue().taken() && !remembered.contains(entry.getKey()));
    first = false;
    return awaited.isEmpty();
  }

  private void look(TablePlan table, FileGlob glob, List<Found> listed, Findings findings) {
    Map<String, Optional<Found>> origins = new TreeMap<>();
    Set<Row> seen = new HashSet<>(ledger.origins());
    seen.addAll(standings.keySet());
    Shape.among(seen, table)
        .forEach(known -> origins.put(requireNonNull(known.physical().schema()), Optional.empty()));
    if (files.latest()) {
      listed.stream()
          .max(Comparator.comparing(Found::time).thenComparing(Found::name))
          .filter(newest -> files.deleteMissing() || !isStepBack(table, newest, listed))
          .ifPresent(newest -> origins.put(glob.text(), Optional.of(newest)));
    } else {
      listed.forEach(file -> origins.put(file.name(), Optional.of(file)));
    }
    long now = System.nanoTime();
    origins.forEach(
        (name, file) -> {
          Shape shape = new Shape(table, new PhysicalTable(null, name, table.name()));
          Standing standing = standings.get(shape.origin());
          if (standing == null || !standing.file().equals(file)) {
            standing = new Standing(file, now, false);
            standings.put(shape.origin(), standing);
          }
          if (first) {
            awaited.add(shape.origin());
          }
          if (standing.taken()
              || Duration.ofNanos(now - standing.since()).compareTo(files.stable()) < 0) {
            return;
          } else if (file.isEmpty()) {
            ledger.miss(shape, channel(name), files.deleteMissing(), findings);
            standings.put(shape.origin(), new Standing(file, now, true));
            awaited.remove(shape.origin());
          } else {
            standings.put(
                shape.origin(),
                new Standing(file, now, read(table, glob, shape, file.get(), findings)));
          }
        });
  }

  /** Whether a file is the newest only because a newer one has vanished. */
  private boolean isStepBack(TablePlan table, Found newest, List<Found> listed) {
    Optional<RowReader> last = ledger.recall(lastRead(table)).map(Row::reader);
    if (last.isEmpty()) {
      return false;
    }
    String name = last.get().text();
    return newest.time().toMillis() < last.get().integer()
        && listed.stream().noneMatch(file -> file.name().equals(name));
  }

  private static Row lastRead(TablePlan table) {
    return Row.of("", table.name(), "last read");
  }

  /** False if the file must be read again, although it may not change. */
  private boolean read(TablePlan table, FileGlob glob, Shape shape, Found file, Findings findings) {
    String occasion = file.size() + " " + file.time();
    try {
      Findings.Draft draft = findings.draft(shape, channel(file.name()));
      List<Wanted.Field> missing = List.of();
      BadFile bad = null;
      try {
        missing = TableFile.read(file.path(), files.options(), inlet.wanted(table), draft::add);
      } catch (BadFile e) {
        bad = e;
      }
      if (!glob.find(file.name()).equals(Optional.of(file))) {
        return false; // it was written to while it was read
      } else if (bad != null) {
        ledger.fail(
            shape.origin(),
            accident(table, file.name(), bad.line(), bad.problem()),
            occasion,
            findings);
      } else {
        ledger.offer(draft, findings);
        if (files.latest()) {
          ledger.remember(lastRead(table), Row.of(file.name(), file.time().toMillis()));
        }
        missing.forEach(field -> findings.add(warning(table, file, field)));
      }
      awaited.remove(shape.origin());
      return true;
    } catch (NoSuchFileException vanished) {
      return false;
    } catch (IOException e) {
      ledger.fail(
          shape.origin(), accident(table, file.name(), 0, cannotRead(e)), occasion, findings);
      awaited.remove(shape.origin());
      return false;
    }
  }

  @Override
  public Row position() {
    return ledger.save();
  }

  /** A file that is waiting to stand still is looked at again as soon as it may have. */
  @Override
  public void pause() throws InterruptedException {
    long every = files.every().toMillis();
    boolean waiting = standings.values().stream().anyMatch(standing -> !standing.taken());
    Thread.sleep(waiting ? Math.min(every, Math.max(100, files.stable().toMillis())) : every);
  }

  private Arrival warning(TablePlan table, Found file, Wanted.Field field) {
    return new Arrival.Warning(
        inlet
            .input()
            .place()
            .say(
                "%s has no \"%s\", so that column of table \"%s\" is NULL. If it has another name there, use \"rename\"."
                    .formatted(file.name(), field.name(), table.name())));
  }

  private static Arrival.Unreadable accident(
      TablePlan table, String file, long line, String problem) {
    return new Arrival.Unreadable(
        channel(file),
        line,
        "table \"%s\": %s%s: %s The last good rows stay."
            .formatted(table.name(), file, line == 0 ? "" : ", line " + line, problem));
  }

  private static String cannotRead(IOException e) {
    return e instanceof AccessDeniedException
        ? "it cannot be read. Check its permissions."
        : "it cannot be read (" + e.getMessage() + ").";
  }

  private static Channel channel(String file) {
    return new Channel(Channel.Kind.FILE, file, 0);
  }
}
