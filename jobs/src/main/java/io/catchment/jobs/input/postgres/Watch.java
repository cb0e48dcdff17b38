package io.catchment.jobs.input.postgres;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Compares the tables that the first run began with to what the catalog says now. The log is silent
 * about a table that is dropped, replaced or no longer published.
 */
final class Watch {
  private final Selection selection;
  private final Catalog catalog;
  private final Publication publication;
  private final List<Relation> followed;
  private final Set<String> warned = new HashSet<>();

  Watch(Selection selection, Session session, List<Relation> followed) {
    this.selection = selection;
    this.followed = followed.stream().filter(selection::wants).toList();
    catalog = new Catalog(session);
    publication = new Publication(selection, session);
  }

  /** The tables that still exist. Throws if the changes of one can no longer be followed. */
  List<Capture> captures() throws SQLException {
    List<Relation> present = catalog.relations();
    List<Capture> captures = new ArrayList<>();
    for (Relation relation : followed) {
      if (present.contains(relation)) {
        captures.add(selection.capture(relation, catalog));
      } else if (present.stream().anyMatch(relation::isNamedLike)) {
        throw selection.mistake(
            "table %s was replaced by another of that name. %s", relation, Slot.START_AFRESH);
      } else if (present.stream().anyMatch(other -> other.oid() == relation.oid())) {
        throw selection.mistake("table %s was renamed. Give it its name back.", relation);
      }
    }
    publication.checkExists();
    List<Relation> unpublished = publication.unpublished(captures);
    if (!unpublished.isEmpty()) {
      throw selection.mistake(
          "table %s was taken out of the publication \"%s\", so changes may have been missed. %s",
          unpublished.get(0), selection.server().slot(), Slot.START_AFRESH);
    }
    return captures;
  }

  /** Tells of each table that has come or gone, once. */
  List<String> newWarnings() throws SQLException {
    List<Relation> present = catalog.relations();
    List<String> warnings = new ArrayList<>();
    for (Relation relation : followed) {
      if (!present.contains(relation)) {
        warnings.add("table " + relation + " was dropped. Its rows stay as they were last read.");
      }
    }
    for (Relation relation : present) {
      if (selection.wants(relation) && !followed.contains(relation)) {
        warnings.add(
            "table %s came after the first run, and is not read. %s"
                .formatted(relation, Slot.START_AFRESH));
      }
    }
    warnings.removeAll(warned);
    warned.addAll(warnings);
    return warnings.stream().map(selection.input().place()::say).toList();
  }
}
