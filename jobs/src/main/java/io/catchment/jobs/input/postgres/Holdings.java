package io.catchment.jobs.input.postgres;

import io.catchment.jobs.input.Problem;
import io.catchment.jobs.input.postgres.Progress.Position;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The parts of which rows have been emitted. Each has the signature under which it was read, or a
 * {@link Resync}, or a problem that keeps it from one.
 */
final class Holdings implements AutoCloseable {
  private static final Duration TURN = Duration.ofMillis(50);

  private final Selection selection;
  private final Session session;
  private final Readers readers;
  private final Map<Part, String> held;
  private final Map<Part, Resync> resyncs = new LinkedHashMap<>();

  /** The reads of a first snapshot. They are no problem, and the input is listed as loading. */
  private final Set<Resync> firstReads = new HashSet<>();

  private Watch.Inventory inventory;

  // Made again only after a change, since there may be thousands of parts.
  private @Nullable Signatures signatures;
  private @Nullable List<Problem> problems;

  Holdings(
      Selection selection, Session session, Position start, Watch.Inventory first, Events events)
      throws IOException {
    this.selection = selection;
    this.session = session;
    held = start.parts().toMap();
    inventory = first;
    readers = new Readers(selection.server());
    boolean loading =
        start.phase() != Progress.Phase.SETTLED && !held.containsValue(Signatures.UNKNOWN);
    reconcile(first, events);
    if (loading) {
      firstReads.addAll(resyncs.values());
    }
  }

  /** Begins a resync of each part whose rows and log may not add up to what is there now. */
  void reconcile(Watch.Inventory now, Events events) throws IOException {
    inventory = now;
    for (Part part : List.copyOf(held.keySet())) {
      if (now.readable().containsKey(part)) {
        continue;
      }
      Resync resync = resyncs.get(part);
      if (now.unreadable().containsKey(part)
          || selection.fedBy(part).stream().anyMatch(now.missing()::containsKey)) {
        distrust(part);
      } else if (resync == null || resync.signature() != null) {
        begin(part, null, "is gone, and its rows leave");
        events.resync(part, /* ends= */ false);
        events.resync(part, /* ends= */ true);
      }
    }
    for (Capture table : now.readable().values()) {
      Resync resync = resyncs.get(table.part());
      String known = resync == null ? held.get(table.part()) : resync.signature();
      if (!table.signature().equals(known)) {
        begin(
            table.part(),
            table,
            known == null ? "is new" : "may have changed in ways that the log does not show");
      }
    }
    changed();
  }

  /** Reads for a short while. */
  void work(Events events) throws SQLException, IOException {
    Deadline end = Deadline.in(TURN);
    boolean busy = true;
    while (busy && !end.hasPassed()) {
      busy = false;
      for (Resync resync : resyncs.values()) {
        String failure = resync.failure();
        busy |= resync.step(session, events);
        if (!Objects.equals(failure, resync.failure())) {
          changed();
        }
        if (busy && end.hasPassed()) {
          break;
        }
      }
    }
    List<Resync> read = resyncs.values().stream().filter(Resync::needsMark).toList();
    if (!read.isEmpty()) {
      long mark = new Slot(selection, session).mark();
      read.forEach(resync -> resync.settleAt(mark));
    }
  }

  /** Ends the resyncs whose state the log has reached. */
  void reach(long position) throws SQLException, IOException {
    for (var each = resyncs.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<Part, Resync> entry = each.next();
      Resync resync = entry.getValue();
      if (resync.isSettledAt(position)) {
        held.compute(entry.getKey(), (part, unknown) -> resync.signature());
        resync.close();
        each.remove();
        changed();
      }
    }
    if (resyncs.isEmpty()) {
      firstReads.clear();
      readers.closeIdle();
    }
  }

  /** Where a change to the part goes; null if a read covers it. */
  @Nullable Events queue(Part part, int transaction, Events batch) {
    Resync resync = resyncs.get(part);
    if (resync == null) {
      return batch;
    }
    return resync.covers(transaction) ? null : resync.queue(batch);
  }

  /** For a part with a change in the log that cannot be decoded. */
  void readAgain(Capture table, String why) throws IOException {
    begin(table.part(), table, why);
  }

  /** Whether the rows of some part are on their way to being right. */
  boolean isResyncing() {
    return resyncs.values().stream().anyMatch(resync -> resync.failure() == null);
  }

  Signatures signatures() {
    if (signatures == null) {
      signatures = Signatures.of(held);
    }
    return signatures;
  }

  List<Problem> problems() {
    if (problems == null) {
      var report = new ProblemTexts(selection);
      List<Problem> open = new ArrayList<>();
      inventory.missing().forEach((table, why) -> open.add(report.missing(table, why)));
      inventory.unreadable().forEach((part, why) -> open.add(report.unreadable(part, why)));
      resyncs.forEach(
          (part, resync) -> {
            String failure = resync.failure();
            if (failure != null) {
              open.add(report.unreadable(part, failure));
            } else if (!firstReads.contains(resync)) {
              open.add(report.resyncing(part, resync.why()));
            }
          });
      problems = List.copyOf(open);
    }
    return problems;
  }

  private void begin(Part part, @Nullable Capture table, String why) throws IOException {
    boolean sweeps = held.containsKey(part);
    distrust(part);
    resyncs.put(part, new Resync(selection, readers, table, sweeps, why));
  }

  private void distrust(Part part) throws IOException {
    try (Resync unused = resyncs.remove(part)) {
      held.put(part, Signatures.UNKNOWN);
      changed();
    }
  }

  private void changed() {
    signatures = null;
    problems = null;
  }

  @Override
  public void close() throws SQLException, IOException {
    for (Resync resync : resyncs.values()) {
      resync.close();
    }
    readers.closeIdle();
  }
}
