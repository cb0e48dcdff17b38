package io.catchment.jobs.input.postgres;

import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.plan.TablePlan;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Knows what the server has to be read now, and keeps the publication in step with that. The log is
 * silent about a table that is made, dropped, replaced, rewritten or no longer published.
 */
final class Watch {
  /** For what no digest shows, such as a role's new rights or a lock that is gone. */
  private static final Duration RETRY = Duration.ofSeconds(5);

  /** The digest may take this part of the time, at most. */
  private static final int DIGEST_SHARE = 20;

  /**
   * @param unreadable why each part that is there cannot be followed
   * @param missing the declared tables that were named exactly and are not there, with advice
   */
  record Inventory(
      Map<Part, Capture> readable,
      Map<Part, String> unreadable,
      Map<TablePlan, String> missing,
      Types types) {}

  private final Selection selection;
  private final Session session;
  private String digest = "";
  private @Nullable Inventory inventory;
  private Deadline retry = Deadline.PASSED;
  private Deadline rest = Deadline.PASSED;

  Watch(Selection selection, Session session) {
    this.selection = selection;
    this.session = session;
  }

  /** Whether the server has had its rest since the last {@link #look}. */
  boolean mayLook() {
    return rest.hasPassed();
  }

  /** What the last look found. */
  Inventory last() throws SQLException {
    return inventory == null ? look() : inventory;
  }

  /** Gives the same object for as long as nothing changes. */
  Inventory look() throws SQLException {
    long start = System.nanoTime();
    String now = Catalog.digest(session);
    rest = Deadline.in(Duration.ofNanos(System.nanoTime() - start).multipliedBy(DIGEST_SHARE));
    if (inventory == null
        || !now.equals(digest)
        || (!inventory.unreadable().isEmpty() && retry.hasPassed())) {
      digest = now;
      inventory = take();
      retry = Deadline.in(RETRY);
    }
    return inventory;
  }

  private Inventory take() throws SQLException {
    var survey = new Survey(selection, session);
    Map<Part, String> unreadable = survey.unreadable();
    Publication publication = publish(survey, unreadable);
    Map<Part, Capture> readable = new LinkedHashMap<>();
    for (Captured table : survey.tables()) {
      try {
        publication.check(table);
        table.parts().forEach(part -> readable.put(part.part(), publication.sign(part)));
      } catch (Mistake mistake) {
        table.parts().forEach(p -> unreadable.putIfAbsent(p.part(), selection.reason(mistake)));
      }
    }
    readable.keySet().removeAll(unreadable.keySet());
    Map<TablePlan, String> missing = new LinkedHashMap<>();
    survey.unfed(false).forEach(table -> missing.put(table, survey.whyUnfed(table)));
    return new Inventory(readable, unreadable, missing, survey.catalog().types());
  }

  /** One table at a time, so that one that is locked keeps no other out. */
  private Publication publish(Survey survey, Map<Part, String> unreadable) throws SQLException {
    var publication = new Publication(selection, session, survey.catalog());
    if (!publication.exists()) {
      publication.add(List.of());
      publication = new Publication(selection, session, survey.catalog());
    }
    List<Captured> lacking = survey.tables().stream().filter(publication::lacks).toList();
    if (lacking.isEmpty()) {
      return publication;
    }
    try (Session impatient = Session.openImpatient(selection.server())) {
      var adding = new Publication(selection, impatient, survey.catalog());
      for (Captured table : lacking) {
        whyNotAdded(adding, table)
            .ifPresent(why -> table.parts().forEach(p -> unreadable.putIfAbsent(p.part(), why)));
      }
    }
    return new Publication(selection, session, survey.catalog());
  }

  private Optional<String> whyNotAdded(Publication publication, Captured table) {
    try {
      publication.add(List.of(table));
      return Optional.empty();
    } catch (Mistake mistake) {
      return Optional.of(selection.reason(mistake));
    } catch (SQLException e) {
      return Optional.of(
          "table %s cannot be added to the publication yet: %s"
              .formatted(table.relation(), e.getMessage()));
    }
  }
}
