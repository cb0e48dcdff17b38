package io.catchment.state.akdb;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.avro.EntityRecord;
import io.catchment.avro.IncoherenceRecord;
import io.catchment.schemas.pipeline.Feature.Coherence;
import io.catchment.schemas.pipeline.Feature.OnConflict;
import io.catchment.schemas.pipeline.Feature.Paradigm;
import io.catchment.schemas.pipeline.Feature.Required;
import io.catchment.schemas.pipeline.Feature.Role;
import io.catchment.schemas.rows.Row;
import io.catchment.state.akdb.BruteForce.Addressee;
import io.catchment.state.akdb.BruteForce.Content;
import io.catchment.state.akdb.BruteForce.State;
import io.catchment.state.akdb.Settings.Compare;
import io.catchment.state.akdb.Settings.Party;
import io.catchment.state.akdb.message.SupplierProblem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random histories under every combination of settings, against {@link BruteForce}. */
class AkdbPropertyTest {
  private static final int SEEDS_PER_COMBINATION = Integer.getInteger("seeds", 12);
  private static final int EPOCHS = 50;
  private static final List<String> COLUMNS = List.of("x", "y", "z");

  private final Set<String> seen = new HashSet<>();

  @Test
  void publishesExactlyTheDifferencesInTheBruteForce() {
    long seed = 0;
    for (Coherence coherence : Coherence.values()) {
      for (Paradigm paradigm : Paradigm.values()) {
        for (OnConflict onConflict : OnConflict.values()) {
          for (Compare compare : Compare.values()) {
            for (int i = 0; i < SEEDS_PER_COMBINATION; i++) {
              var random = new Random(++seed * 1_000_003);
              int tolerance = i % 2 == 0 ? 0 : 1 + random.nextInt(i);
              for (boolean calm : List.of(false, true)) {
                List<String> columns = i % 4 < 2 ? null : COLUMNS.subList(0, random.nextInt(4));
                var settings =
                    new Settings(
                        coherence,
                        paradigm,
                        onConflict,
                        compare,
                        tolerance,
                        !calm,
                        holders(random, calm, columns),
                        columns);
                new History(seed, random, settings, calm).run();
              }
            }
          }
        }
      }
    }
    assertThat(seen)
        .contains("mismatch", "conflict", "missing", "absent", "extra")
        .contains("to a source", "of a column", "parked", "released", "taken over")
        .contains("corrected", "emptied", "unreadable", "removed", "accepted", "superseded")
        .contains("empty", "agreed", "unsupplied", "disputed", "gone", "outgrown")
        .contains("accord kept", "accord broken", "accord regained");
  }

  private static List<Party> holders(Random random, boolean calm, List<String> columns) {
    List<Party> holders = new ArrayList<>();
    int suppliers = 1 + random.nextInt(3);
    int all = suppliers + random.nextInt(3);
    for (int i = 0; i < all; i++) {
      Role role = i < suppliers ? Role.SUPPLIER : Role.USER;
      Required required =
          role == Role.USER ? List.of(Required.values()).get(random.nextInt(3)) : Required.FALSE;
      boolean whole = columns == null || columns.isEmpty() || random.nextInt(4) > 0;
      int lacks = whole ? -1 : random.nextInt(columns.size());
      long settle = random.nextBoolean() ? 0 : random.nextInt(4);
      int scale = calm && random.nextInt(8) > 0 ? 0 : random.nextInt(3);
      holders.add(new Party("h" + i, role, scale, required, settle, lacks));
    }
    return holders;
  }

  private record Sent(Addressee to, Content content, String reason, long since, long epoch) {}

  private record Held(Content content, long from, boolean parked) {}

  private final class History {
    private final String label;
    private final Random random;
    private final Settings settings;
    private Rig rig;
    private final int values;
    private final int rowsPerUser;
    private final int rowsPerSupplier;
    private final String padding;

    /** Whether holders mostly agree, so that entities pass in and out of {@link AgreedEntity}. */
    private final boolean calm;

    private final Map<Object, Fact> facts = new HashMap<>();
    private final Map<Addressee, Sent> open = new HashMap<>();
    private final Map<Addressee, Held> held = new HashMap<>();
    private final Map<String, State> published = new HashMap<>();
    private final Map<Addressee, IncoherenceRecord> records = new HashMap<>();
    private final Map<Party, Set<String>> sources = new HashMap<>();
    private final Map<Party, Set<String>> asked = new HashMap<>();
    private long now;

    History(long seed, Random random, Settings settings, boolean calm) {
      this.label = "seed " + seed + ", " + settings;
      this.calm = calm;
      this.random = random;
      this.settings = settings;
      this.rig = new Rig(settings, random.nextBoolean() ? 1 : 2000);
      boolean crowded = random.nextInt(4) == 0;
      this.values = crowded ? 30 : 2 + random.nextInt(4);
      this.rowsPerUser = crowded ? 40 : 3;
      this.rowsPerSupplier = crowded && random.nextBoolean() ? 10 : 2;
      // Long keys make an entity outgrow its packed form.
      this.padding = crowded && random.nextBoolean() ? "-".repeat(600) : "";
    }

    void run() {
      int loading = random.nextInt(6);
      for (int i = 0; i < EPOCHS; i++) {
        Row before = rig.store.get(Row.of("a"));
        change();
        // When within the first load a message starts to settle is left open.
        now += i > loading ? random.nextInt(3) : 0;
        boolean loaded = i == loading || (i > loading && random.nextInt(5) > 0);
        if (loaded && random.nextInt(8) == 0) {
          rig.problems = someProblems();
        }
        if (loaded && !settings.publishEntities() && random.nextInt(25) == 0) {
          rebuild();
        }
        endEpoch(loaded);
        noteForms(before, rig.store.get(Row.of("a")));
        if (rig.store.hasMaps()) {
          seen.add("outgrown");
        }
      }
      facts.values().forEach(fact -> rig.change(fact, -1));
      facts.clear();
      endEpoch(true);
      assertThat(rig.holdsNothing()).as(label).isTrue();
    }

    private Set<SupplierProblem> someProblems() {
      Set<SupplierProblem> problems = new HashSet<>();
      for (int holder = 0; holder < settings.holders().size(); holder++) {
        if (settings.holders().get(holder).supplies() && random.nextInt(3) == 0) {
          problems.add(new SupplierProblem(holder, "input", random.nextBoolean() ? null : "s0"));
        }
      }
      return problems;
    }

    private void rebuild() {
      rig = rig.successor();
      facts.values().forEach(fact -> rig.change(fact, 1));
      rig.inherited.addAll(records.values());
      held.clear();
      seen.add(records.isEmpty() ? "rebuilt" : "taken over");
    }

    private void noteForms(Row before, Row after) {
      if (before == null || after == null || before.equals(after)) {
        return;
      }
      boolean was = AgreedEntity.decode(before) != null;
      if (AgreedEntity.decode(after) != null) {
        seen.add(was ? "accord kept" : "accord regained");
      } else if (was) {
        seen.add("accord broken");
      }
    }

    /** The deltas are shuffled, so that retractions overtake their insertions. */
    private void change() {
      List<Runnable> deltas = new ArrayList<>();
      for (int i = random.nextInt(2 + rowsPerUser / 2); i >= 0; i--) {
        Map.Entry<Object, Fact> next = someRow();
        Fact after =
            random.nextInt(next.getValue() instanceof Fact.Copy ? 5 : 2) == 0
                ? null
                : next.getValue();
        Fact before = after == null ? facts.remove(next.getKey()) : facts.put(next.getKey(), after);
        if (before != null) {
          deltas.add(() -> rig.change(before, -1));
        }
        if (after != null) {
          deltas.add(() -> rig.change(after, 1));
        }
        if (after instanceof Fact.Copy copy) {
          sources.computeIfAbsent(copy.holder(), none -> new HashSet<>()).add(copy.source());
        }
      }
      Collections.shuffle(deltas, random);
      deltas.forEach(Runnable::run);
    }

    /** With its key. That of a decision includes an origin, so two can be about the same thing. */
    private Map.Entry<Object, Fact> someRow() {
      Party holder = pick(settings.holders());
      String name = random.nextInt(20) == 0 ? "stranger" : holder.name();
      int origin = random.nextInt(2);
      switch (random.nextInt(calm ? 40 : 8)) {
        case 0 -> {
          var link = new Fact.Link(name, entity(), random.nextInt(10) == 0 ? null : entity());
          return Map.entry(List.of("link", origin, name, link.knownAs()), link);
        }
        case 1, 2 -> {
          String expected = pick(settings.holders()).text(0, value());
          var gap = new Fact.Acceptance(name, entity(), holder.text(0, value()), expected);
          return Map.entry(List.of("accepted", origin, name, gap.entity()), someOpen(gap));
        }
        default -> {
          int number = random.nextInt(holder.supplies() ? rowsPerSupplier : rowsPerUser);
          String id = number + padding;
          String source = "s" + number % (holder.supplies() ? 2 : 1 + rowsPerUser / 2);
          String entity = random.nextInt(20) == 0 ? null : entity();
          List<Integer> row = Stream.generate(this::value).limit(settings.width()).toList();
          return Map.entry(
              List.of(holder, id),
              random.nextInt(15) == 0
                  ? new Fact.Rejected(holder, source, id, entity)
                  : new Fact.Copy(holder, source, id, entity, row));
        }
      }
    }

    /** Accepts a message that is open if there is one, which chance alone would seldom do. */
    private Fact someOpen(Fact.Acceptance otherwise) {
      String feature = pick(Arrays.asList(null, "f", "f", "another"));
      boolean anyColumn = random.nextBoolean();
      return open.values().stream()
          .filter(sent -> sent.to().holder().name().equals(otherwise.holder()))
          .filter(sent -> sent.to().entity().equals(otherwise.entity()))
          .map(
              sent ->
                  new Fact.Acceptance(
                      otherwise.holder(),
                      otherwise.entity(),
                      sent.content().found(),
                      sent.content().expected(),
                      feature,
                      anyColumn ? null : sent.to().column()))
          .min(Comparator.comparing(Fact.Acceptance::toString))
          .orElse(otherwise);
    }

    private String entity() {
      return pick(List.of("a", "a", "b", "c"));
    }

    private Integer value() {
      if (calm && random.nextInt(8) > 0) {
        return (int) now / 25;
      }
      return random.nextInt(6) == 0 ? null : random.nextInt(values) - values / 3;
    }

    private <T> T pick(List<T> items) {
      return items.get(random.nextInt(items.size()));
    }

    private void endEpoch(boolean loaded) {
      long epoch = rig.endEpoch(now, loaded);
      var truth = new BruteForce(settings, facts.values(), asked);
      hold(truth);
      if (loaded) {
        sources.forEach((holder, known) -> asked.put(holder, Set.copyOf(known)));
        truth = new BruteForce(settings, facts.values(), asked);
        hold(truth);
        release(truth);
      }

      List<Sent> sent = rig.messages.stream().map(this::sent).toList();
      assertThat(sent)
          .as("%s, epoch %d", label, epoch)
          .containsExactlyInAnyOrderElementsOf(loaded ? due(truth, epoch) : List.of());
      sent.forEach(this::receive);
      for (IncoherenceRecord record : rig.messages) {
        records.compute(
            sent(record).to(), (to, last) -> record.getReason() == null ? record : null);
        assertThat(record.getKnownAs())
            .as(label)
            .isEqualTo(
                record.getKind().equals("mismatch") ? truth.knownAs(sent(record).to()) : null);
      }

      assertThat(rig.entities.stream().map(EntityRecord::getEntity))
          .as(label)
          .doesNotHaveDuplicates();
      rig.entities.forEach(this::receive);
      if (loaded && settings.publishEntities()) {
        assertThat(published).as("%s, epoch %d", label, epoch).isEqualTo(truth.tuples);
      } else {
        assertThat(rig.entities).as(label).isEmpty();
      }
    }

    private void hold(BruteForce truth) {
      held.entrySet().removeIf(e -> !e.getValue().content().equals(truth.messages.get(e.getKey())));
      truth.messages.forEach((to, content) -> held.putIfAbsent(to, new Held(content, now, false)));
    }

    /** A message that is out of doubt must settle anew. */
    private void release(BruteForce truth) {
      for (Map.Entry<Addressee, Held> message : held.entrySet()) {
        if (message.getValue().parked() && !truth.isInDoubt(message.getKey(), rig.problems)) {
          message.setValue(new Held(message.getValue().content(), now, false));
          seen.add("released");
        }
      }
    }

    private List<Sent> due(BruteForce truth, long epoch) {
      List<Sent> due = new ArrayList<>();
      for (Map.Entry<Addressee, Held> entry : held.entrySet()) {
        Addressee to = entry.getKey();
        Held message = entry.getValue();
        Sent last = open.get(to);
        boolean amends =
            last != null
                && last.content().kind().equals("mismatch")
                && Objects.equals(last.content().found(), message.content().found());
        if ((!amends && now - message.from() < to.holder().settle())
            || (last != null && last.content().equals(message.content()))) {
          continue;
        }
        if (truth.isInDoubt(to, rig.problems)) {
          entry.setValue(new Held(message.content(), message.from(), true));
          seen.add("parked");
        } else {
          due.add(
              new Sent(to, message.content(), null, last == null ? epoch : last.since(), epoch));
        }
      }
      open.forEach(
          (to, last) -> {
            if (!truth.messages.containsKey(to)) {
              var resolved = new Content("resolved", null, null);
              due.add(
                  new Sent(to, resolved, truth.reason(to, last.content()), last.since(), epoch));
            }
          });
      return due;
    }

    private void receive(Sent sent) {
      Sent last = sent.reason() == null ? open.put(sent.to(), sent) : open.remove(sent.to());
      assertThat(last == null ? null : last.content())
          .as("%s: a message is not sent twice", label)
          .isNotEqualTo(sent.content());
      seen.add(sent.reason() == null ? sent.content().kind() : sent.reason());
      if (sent.to().column() != null) {
        seen.add("of a column");
      } else if (sent.to().id() == null && sent.to().source() != null) {
        seen.add("to a source");
      }
    }

    private void receive(EntityRecord record) {
      if (record.getStatus() == null) {
        assertThat(published.remove(record.getEntity())).as(label).isNotNull();
        seen.add("gone");
        return;
      }
      var state =
          new State(
              record.getRelation(),
              record.getStatus(),
              record.getValue(),
              record.getIncoherent(),
              record.getRows().stream()
                  .map(row -> row.getHolder() + " " + row.getKey().get("id") + " " + row.getValue())
                  .collect(toSet()));
      assertThat(published.put(record.getEntity(), state))
          .as("%s: a tuple is not sent twice", label)
          .isNotEqualTo(state);
      seen.add(record.getStatus());
    }

    private Sent sent(IncoherenceRecord record) {
      Party holder =
          settings.holders().stream()
              .filter(party -> party.name().equals(record.getHolder()))
              .findFirst()
              .orElseThrow();
      String id = record.getKey() == null ? null : record.getKey().get("id");
      return new Sent(
          new Addressee(record.getEntity(), holder, record.getSource(), id, record.getColumn()),
          new Content(record.getKind(), record.getFound(), record.getExpected()),
          record.getReason(),
          record.getSince(),
          record.getEpoch());
    }
  }
}
