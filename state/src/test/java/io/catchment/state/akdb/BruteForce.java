package io.catchment.state.akdb;

import static java.util.stream.Collectors.toSet;

import io.catchment.schemas.pipeline.Feature.Coherence;
import io.catchment.schemas.pipeline.Feature.OnConflict;
import io.catchment.schemas.pipeline.Feature.Paradigm;
import io.catchment.state.akdb.Fact.Acceptance;
import io.catchment.state.akdb.Fact.Copy;
import io.catchment.state.akdb.Fact.Link;
import io.catchment.state.akdb.Settings.Party;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The tuples and messages that hold for some facts, worked out from nothing by the definitions. */
final class BruteForce {
  /** The id is null for a holder that has no row. */
  record Addressee(String entity, Party holder, String id) {}

  record Content(String kind, String found, String expected) {}

  record State(
      String relation, String status, String value, boolean incoherent, Set<String> rows) {}

  final Map<String, State> tuples = new HashMap<>();
  final Map<Addressee, Content> messages = new HashMap<>();

  private final Settings settings;
  private final Collection<Fact> facts;
  private final Map<Addressee, Copy> copies = new HashMap<>();
  private final Set<Addressee> excused = new HashSet<>();

  BruteForce(Settings settings, Collection<Fact> facts) {
    this.settings = settings;
    this.facts = facts;
    Map<String, List<Copy>> byEntity = new HashMap<>();
    for (Fact fact : facts) {
      if (fact instanceof Copy copy && copy.name() != null) {
        String entity = entityOf(copy);
        byEntity.computeIfAbsent(entity, unused -> new ArrayList<>()).add(copy);
        copies.put(new Addressee(entity, copy.holder(), copy.id()), copy);
      }
    }
    byEntity.forEach(this::test);
  }

  /** Why a message that was sent no longer holds. */
  String reason(Addressee to, Content sent) {
    Copy copy = copies.get(to);
    if (to.id() != null && copy == null) {
      return "removed";
    } else if (copy != null && !Objects.equals(text(copy), sent.found())) {
      return copy.value() == null ? "emptied" : "corrected";
    }
    return excused.contains(to) ? "accepted" : "superseded";
  }

  /** The name of a row that a link has moved. */
  String knownAs(Addressee to) {
    String name = copies.get(to).name();
    return name.equals(to.entity()) ? null : name;
  }

  private String entityOf(Copy copy) {
    return facts.stream()
        .filter(Link.class::isInstance)
        .map(Link.class::cast)
        .filter(link -> link.holder().equals(copy.holder().name()))
        .filter(link -> link.knownAs().equals(copy.name()))
        .map(Link::entity)
        .filter(Objects::nonNull)
        .min(Comparator.naturalOrder())
        .orElse(copy.name());
  }

  private void test(String entity, List<Copy> rows) {
    List<Copy> valued = rows.stream().filter(row -> row.value() != null).toList();
    List<Copy> supplied = valued.stream().filter(row -> row.holder().supplies()).toList();
    Copy reference =
        supplied.stream()
            .min(
                Comparator.comparing((Copy row) -> settings.holders().indexOf(row.holder()))
                    .thenComparing(Copy::value))
            .orElse(null);
    String status;
    if (supplied.isEmpty()) {
      status = valued.isEmpty() ? "empty" : "unsupplied";
    } else {
      status = distinct(valued, reference) == 1 ? "agreed" : "disputed";
    }
    boolean synchronization =
        settings.paradigm() == Paradigm.ACTIVE
            ? !valued.isEmpty()
            : valued.size() >= 2 && !supplied.isEmpty();
    boolean incoherent =
        synchronization
            && (status.equals("disputed")
                || (status.equals("unsupplied") && settings.coherence() == Coherence.STRONG));
    tuples.put(
        entity,
        new State(
            synchronization ? "synchronization" : "identity",
            status,
            status.equals("agreed") ? text(reference) : null,
            incoherent,
            rows.stream()
                .map(row -> row.holder().name() + " " + row.id() + " " + text(row))
                .collect(toSet())));

    if (reference != null) {
      tellSupplied(entity, rows, valued, reference);
    } else if (incoherent) {
      settings.holders().stream()
          .filter(Party::supplies)
          .forEach(holder -> tellAll(entity, rows, holder, new Content("missing", null, null)));
    }
  }

  private void tellSupplied(String entity, List<Copy> rows, List<Copy> valued, Copy reference) {
    List<Copy> deciding =
        valued.stream()
            .filter(
                row ->
                    settings.onConflict() == OnConflict.REPORT
                        ? row.holder().supplies()
                        : row.holder().equals(reference.holder()))
            .toList();
    if (distinct(deciding, reference) > 1) {
      for (Copy row : deciding) {
        messages.put(
            new Addressee(entity, row.holder(), row.id()),
            new Content("conflict", text(row), null));
      }
      return;
    }
    for (Copy row : valued) {
      if (counted(row, reference) != reference.value()) {
        var to = new Addressee(entity, row.holder(), row.id());
        if (facts.contains(
            new Acceptance(row.holder().name(), entity, text(row), text(reference)))) {
          excused.add(to);
        } else {
          messages.put(to, new Content("mismatch", text(row), text(reference)));
        }
      }
    }
    for (Party holder : settings.holders()) {
      if (holder.required() && valued.stream().noneMatch(row -> row.holder().equals(holder))) {
        tellAll(entity, rows, holder, new Content("absent", null, text(reference)));
      }
    }
  }

  private void tellAll(String entity, List<Copy> rows, Party holder, Content content) {
    List<Copy> own = rows.stream().filter(row -> row.holder().equals(holder)).toList();
    own.forEach(row -> messages.put(new Addressee(entity, holder, row.id()), content));
    if (own.isEmpty()) {
      messages.put(new Addressee(entity, holder, null), content);
    }
  }

  private long distinct(List<Copy> rows, Copy reference) {
    return rows.stream().map(row -> counted(row, reference)).distinct().count();
  }

  /** The value that a row's value counts as. */
  private int counted(Copy row, Copy reference) {
    Integer compared = settings.compare().of(row.value());
    boolean alike =
        (compared != null && compared.equals(settings.compare().of(reference.value())))
            || Math.abs(row.value() - reference.value()) <= settings.tolerance();
    return alike ? reference.value() : row.value();
  }

  private static String text(Copy row) {
    return row.holder().text(row.value());
  }
}
