package io.catchment.state.akdb;

import static java.util.stream.Collectors.toSet;

import io.catchment.schemas.pipeline.Feature.Coherence;
import io.catchment.schemas.pipeline.Feature.OnConflict;
import io.catchment.schemas.pipeline.Feature.Paradigm;
import io.catchment.schemas.pipeline.Feature.Required;
import io.catchment.state.akdb.Fact.Acceptance;
import io.catchment.state.akdb.Fact.Copy;
import io.catchment.state.akdb.Fact.Link;
import io.catchment.state.akdb.Fact.Rejected;
import io.catchment.state.akdb.Settings.Party;
import io.catchment.state.akdb.message.SupplierProblem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** The tuples and messages that hold for some facts, worked out from nothing by the definitions. */
final class BruteForce {
  /** The id is null for a holder or source that has no row. */
  record Addressee(String entity, Party holder, String source, String id, String column) {
    Addressee wholeRow() {
      return new Addressee(entity, holder, source, id, null);
    }
  }

  record Content(String kind, String found, String expected) {}

  record State(
      String relation, String status, String value, boolean incoherent, Set<String> rows) {}

  final Map<String, State> tuples = new HashMap<>();
  final Map<Addressee, Content> messages = new HashMap<>();

  private final Settings settings;
  private final boolean hasColumns;
  private final Collection<Fact> facts;
  private final Map<Party, Set<String>> sources;
  private final Map<String, List<Copy>> byEntity = new HashMap<>();
  private final Map<Addressee, Copy> copies = new HashMap<>();
  private final Set<Addressee> rejected = new HashSet<>();
  private final Set<Addressee> excused = new HashSet<>();

  /** Takes the sources of each holder that are known. */
  BruteForce(Settings settings, Collection<Fact> facts, Map<Party, Set<String>> sources) {
    this.settings = settings;
    this.hasColumns = settings.columns() != null;
    this.facts = facts;
    this.sources = sources;
    for (Fact fact : facts) {
      if (fact instanceof Copy copy && copy.name() != null) {
        String entity = entityOf(copy.holder(), copy.name());
        byEntity.computeIfAbsent(entity, unused -> new ArrayList<>()).add(copy);
        copies.put(to(entity, copy, null), copy);
      } else if (fact instanceof Rejected row && row.name() != null) {
        String entity = entityOf(row.holder(), row.name());
        rejected.add(new Addressee(entity, row.holder(), row.source(), row.id(), null));
      }
    }
    byEntity.forEach(this::test);
  }

  /** Why a message that was sent no longer holds. */
  String reason(Addressee to, Content sent) {
    Copy copy = copies.get(to.wholeRow());
    if (to.id() != null && copy == null) {
      return rejected.contains(to.wholeRow()) ? "unreadable" : "removed";
    }
    if (copy != null && (!hasColumns || to.column() != null)) {
      String held = text(copy, hasColumns ? settings.columns().indexOf(to.column()) : 0);
      if (!Objects.equals(held, sent.found())) {
        return held == null && !hasColumns ? "emptied" : "corrected";
      }
    }
    return excused.contains(to) ? "accepted" : "superseded";
  }

  /** The name of a row that a link has moved. */
  String knownAs(Addressee to) {
    String name = copies.get(to.wholeRow()).name();
    return name.equals(to.entity()) ? null : name;
  }

  /** Whether a new message must wait. */
  boolean isInDoubt(Addressee to, Set<SupplierProblem> problems) {
    List<Copy> rows = byEntity.get(to.entity());
    List<Party> suppliers = settings.holders().stream().filter(Party::supplies).toList();
    Predicate<Party> speaks =
        party -> valued(rows).stream().anyMatch(r -> r.holder().equals(party));
    boolean priority = settings.onConflict() == OnConflict.PRIORITY;
    Predicate<Party> overrules = speaks.and(party -> priority && party.lacks() < 0);
    int last = suppliers.stream().filter(overrules).mapToInt(suppliers::indexOf).min().orElse(9);
    List<Party> grounds = suppliers.stream().limit(last + 1L).toList();
    for (SupplierProblem problem : problems) {
      Party party = suppliers.get(problem.holder());
      boolean onItsSilence =
          !speaks.test(party) && (priority || grounds.stream().noneMatch(speaks));
      boolean onItsRows =
          rows.stream()
              .filter(row -> row.holder().equals(party))
              .anyMatch(row -> problem.source() == null || problem.source().equals(row.source()));
      if (grounds.contains(party) && (onItsSilence || onItsRows)) {
        return true;
      }
    }
    return rejected.stream()
        .filter(row -> row.entity().equals(to.entity()))
        .anyMatch(
            row ->
                grounds.contains(row.holder())
                    || (to.id() == null
                        && row.holder().equals(to.holder())
                        && (to.source() == null || to.source().equals(row.source()))));
  }

  private String entityOf(Party holder, String name) {
    return facts.stream()
        .filter(Link.class::isInstance)
        .map(Link.class::cast)
        .filter(link -> link.holder().equals(holder.name()) && link.knownAs().equals(name))
        .map(Link::entity)
        .filter(Objects::nonNull)
        .min(Comparator.naturalOrder())
        .orElse(name);
  }

  private List<Copy> valued(List<Copy> rows) {
    return rows.stream().filter(row -> hasColumns || row.values().get(0) != null).toList();
  }

  private void test(String entity, List<Copy> rows) {
    List<Copy> valued = valued(rows);
    boolean supplied = valued.stream().anyMatch(row -> row.holder().supplies());
    boolean disputed = false;
    boolean conflict = false;
    Copy reference = null;
    for (int i = 0; i < settings.width(); i++) {
      int column = i;
      List<Copy> having = valued.stream().filter(row -> row.holder().lacks() != column).toList();
      reference = reference(having, column);
      if (reference != null) {
        disputed |= !differing(having, reference, column).isEmpty();
        conflict = compare(entity, having, reference, column);
      }
    }
    String status =
        supplied ? (disputed ? "disputed" : "agreed") : valued.isEmpty() ? "empty" : "unsupplied";
    boolean synchronization =
        settings.paradigm() == Paradigm.ACTIVE ? !valued.isEmpty() : valued.size() >= 2 && supplied;
    boolean incoherent =
        synchronization
            && (disputed
                || (status.equals("unsupplied") && settings.coherence() == Coherence.STRONG));
    String value = hasColumns || reference == null ? null : text(reference, 0);
    tuples.put(
        entity,
        new State(
            synchronization ? "synchronization" : "identity",
            status,
            status.equals("agreed") ? value : null,
            incoherent,
            rows.stream()
                .map(r -> r.holder().name() + " " + r.id() + " " + (hasColumns ? null : text(r, 0)))
                .collect(toSet())));

    if (supplied && (hasColumns || !conflict)) {
      tellAbsent(entity, rows, new Content("absent", null, value));
    } else if (!supplied && incoherent && hasColumns) {
      rows.forEach(row -> tell(to(entity, row, null), new Content("extra", null, null)));
    } else if (!supplied && incoherent) {
      settings.holders().stream()
          .filter(Party::supplies)
          .forEach(
              party -> tellBlank(entity, rows, party, null, new Content("missing", null, null)));
    }
  }

  private Copy reference(List<Copy> rows, int column) {
    return rows.stream()
        .filter(row -> row.holder().supplies())
        .min(
            Comparator.comparing((Copy row) -> settings.holders().indexOf(row.holder()))
                .thenComparing(
                    row -> row.values().get(column),
                    Comparator.nullsLast(Comparator.naturalOrder())))
        .orElse(null);
  }

  /** Tells those who differ, and says whether the suppliers are in conflict. */
  private boolean compare(String entity, List<Copy> rows, Copy reference, int column) {
    String name = hasColumns ? settings.columns().get(column) : null;
    List<Copy> deciding =
        rows.stream()
            .filter(
                row ->
                    settings.onConflict() == OnConflict.REPORT
                        ? row.holder().supplies()
                        : row.holder().equals(reference.holder()))
            .toList();
    boolean conflict = !differing(deciding, reference, column).isEmpty();
    for (Copy row : conflict ? deciding : differing(rows, reference, column)) {
      tell(
          to(entity, row, name),
          conflict
              ? new Content("conflict", text(row, column), null)
              : new Content("mismatch", text(row, column), text(reference, column)));
    }
    return conflict;
  }

  private void tellAbsent(String entity, List<Copy> rows, Content absent) {
    for (Party holder : settings.holders()) {
      if (holder.required() == Required.TRUE) {
        tellBlank(entity, rows, holder, null, absent);
      } else if (holder.required() == Required.EACH) {
        sources
            .getOrDefault(holder, Set.of())
            .forEach(source -> tellBlank(entity, rows, holder, source, absent));
      }
    }
  }

  /** Tells a holder, or one of its sources, unless it has a value. */
  private void tellBlank(
      String entity, List<Copy> rows, Party holder, String source, Content content) {
    List<Copy> own =
        rows.stream()
            .filter(
                row ->
                    row.holder().equals(holder) && (source == null || source.equals(row.source())))
            .toList();
    if (own.isEmpty()) {
      tell(new Addressee(entity, holder, source, null, null), content);
    } else if (valued(own).isEmpty()) {
      own.forEach(row -> tell(to(entity, row, null), content));
    }
  }

  private void tell(Addressee to, Content content) {
    boolean accepted =
        facts.stream()
            .anyMatch(
                fact ->
                    fact instanceof Acceptance it
                        && it.holder().equals(to.holder().name())
                        && it.entity().equals(to.entity())
                        && Objects.equals(it.found(), content.found())
                        && Objects.equals(it.expected(), content.expected())
                        && (it.feature() == null || it.feature().equals("f"))
                        && (Objects.equals(it.column(), to.column())
                            || (it.column() == null
                                && (it.found() != null || it.expected() != null))));
    if (accepted) {
      excused.add(to);
    } else {
      messages.put(to, content);
    }
  }

  private List<Copy> differing(List<Copy> rows, Copy reference, int column) {
    Integer wanted = reference.values().get(column);
    return rows.stream()
        .filter(row -> !countsAs(row.values().get(column), wanted, column))
        .toList();
  }

  private boolean countsAs(Integer value, Integer wanted, int column) {
    Integer compared = column == 0 ? settings.compare().of(value) : null;
    return Objects.equals(value, wanted)
        || (compared != null && compared.equals(settings.compare().of(wanted)))
        || (value != null && wanted != null && Math.abs(value - wanted) <= settings.tolerance());
  }

  private static Addressee to(String entity, Copy row, String column) {
    return new Addressee(entity, row.holder(), row.source(), row.id(), column);
  }

  private static String text(Copy row, int column) {
    return row.holder().text(column, row.values().get(column));
  }
}
