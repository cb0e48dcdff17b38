package io.catchment.state.akdb;

import io.catchment.avro.EntityRecord;
import io.catchment.avro.IncoherenceRecord;
import io.catchment.schemas.pipeline.Feature.Required;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.state.akdb.message.SettleTimers;
import io.catchment.state.akdb.message.SupplierProblem;
import io.catchment.state.akdb.rows.DecisionRows;
import io.catchment.state.akdb.rows.HolderRows;
import io.catchment.state.akdb.rows.Linker;
import io.catchment.state.batch.DeltaBatch;
import io.catchment.state.store.MemoryStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A {@link Linker} and an {@link Akdb} wired as the job wires them, with time as an argument. */
final class Rig implements SettleTimers, Akdb.Outputs {
  private record Alarm(Row entity, Row subject, long due) {}

  private record Names(Set<Row> names) implements EntitySet {
    @Override
    public void set(Row entity, boolean isMember) {
      if (isMember) {
        names.add(entity);
      } else {
        names.remove(entity);
      }
    }

    @Override
    public void forEach(Consumer<Row> action) {
      List.copyOf(names).forEach(action);
    }
  }

  final MemoryStore store = new MemoryStore();
  final MemoryStore linkStore = new MemoryStore();

  /** What the last epoch published. */
  final List<IncoherenceRecord> messages = new ArrayList<>();

  final List<EntityRecord> entities = new ArrayList<>();

  private final Settings settings;
  private final FeaturePlan plan;
  private final DeltaBatch changes = new DeltaBatch(Long.MAX_VALUE);
  private final Set<Alarm> alarms = new HashSet<>();
  private final Linker linker;
  private final DeltaBatch unlinked;
  private final Set<Row> sources = new HashSet<>();
  private final Names all = new Names(new HashSet<>());
  private final Names waiting = new Names(new HashSet<>());
  private final Names unreviewed = new Names(new HashSet<>());
  private final Akdb akdb;
  private long epoch;

  Set<SupplierProblem> problems = Set.of();

  /** What the next epoch takes over. */
  final List<IncoherenceRecord> inherited = new ArrayList<>();

  Rig(Settings settings, long linkBufferBytes) {
    this.settings = settings;
    this.plan = settings.plan();
    this.linker = new Linker(plan.feature(), linkStore, changes::add);
    this.unlinked = new DeltaBatch(linkBufferBytes);
    this.akdb =
        new Akdb(
            plan,
            store,
            new Akdb.Indexes(new RequiredSources(), all, waiting, unreviewed),
            this,
            this);
  }

  /** As after a rebuild: another that has nothing but the sources and the number of the epoch. */
  Rig successor() {
    Rig next = new Rig(settings, 2000);
    next.epoch = epoch;
    next.problems = problems;
    next.sources.addAll(sources);
    return next;
  }

  void change(Fact fact, long weight) {
    var decisions = new DecisionRows(plan, text -> text);
    if (fact instanceof Fact.Acceptance it) {
      Row row =
          Row.of(it.holder(), it.entity(), it.found(), it.expected(), it.feature(), it.column());
      decisions.acceptances(row, weight).forEach(changes::add);
    } else if (fact instanceof Fact.Link link) {
      decisions
          .link(Row.of(link.holder(), link.knownAs(), link.entity()), weight)
          .forEach(this::link);
    } else if (fact instanceof Fact.Rejected it) {
      Row row = Row.of(it.name(), it.source(), Settings.origin(it.source()), it.id());
      link(new HolderRows(plan, settings.holders().indexOf(it.holder())).unreadable(row, weight));
    } else if (fact instanceof Fact.Copy copy) {
      int holder = settings.holders().indexOf(copy.holder());
      link(new HolderRows(plan, holder).delta(settings.row(copy), weight));
      if (copy.holder().required() == Required.EACH) {
        sources.add(Row.of(holder, copy.source()));
      }
    }
  }

  private void link(Delta delta) {
    if (delta != null) {
      unlinked.add(delta);
      if (unlinked.isFull()) {
        unlinked.drain(linker::apply);
      }
    }
  }

  /** Ends an epoch, and gives its number. No alarm rings until the inputs have loaded. */
  long endEpoch(long now, boolean loaded) {
    epoch++;
    messages.clear();
    entities.clear();
    unlinked.drain(linker::apply);
    akdb.setTime(now);
    changes.drain(akdb::apply);
    if (loaded) {
      akdb.prepareToSend(problems, sources);
      inherited.forEach(open -> akdb.adopt(open, epoch));
      inherited.clear();
      ring(now);
    }
    return epoch;
  }

  private void ring(long now) {
    List<Alarm> due;
    do {
      due = alarms.stream().filter(alarm -> alarm.due() <= now).toList();
      for (Alarm alarm : due) {
        if (alarms.remove(alarm)) {
          akdb.ring(alarm.entity(), alarm.subject(), epoch);
        }
      }
    } while (!due.isEmpty());
  }

  boolean holdsNothing() {
    return store.isEmpty()
        && linkStore.isEmpty()
        && alarms.isEmpty()
        && all.names().isEmpty()
        && waiting.names().isEmpty()
        && unreviewed.names().isEmpty();
  }

  @Override
  public void set(Row entity, Row subject, long epochMillis) {
    alarms.add(new Alarm(entity, subject, epochMillis));
  }

  @Override
  public void cancel(Row entity, Row subject, long epochMillis) {
    alarms.remove(new Alarm(entity, subject, epochMillis));
  }

  @Override
  public void message(IncoherenceRecord record) {
    messages.add(record);
  }

  @Override
  public void entity(EntityRecord record) {
    entities.add(record);
  }
}
