package io.catchment.state.akdb;

import static java.util.Objects.requireNonNull;

import io.catchment.avro.EntityRecord;
import io.catchment.avro.IncoherenceRecord;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.state.batch.Change;
import io.catchment.state.store.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tests the entities of one feature and decides what to tell their holders. Nothing is published
 * until its alarm rings, so whoever rings them decides when the inputs have loaded.
 *
 * <p>Holds the {@link Entities}. An epoch costs its changed rows plus the messages that it changes,
 * each times the logarithm of the entity's number of distinct values. With columns, it costs that
 * for each column in which the entity's rows differ.
 */
public final class Akdb {
  /** The subject of the alarm for an entity's own record. */
  private static final Row REPORT = Row.EMPTY;

  /** That of the alarm to look at its parked messages. Any other is an {@link Identity}. */
  private static final Row RELEASE = Row.NULL;

  /** Always due, and always the same, so that an entity has at most one such alarm. */
  private static final long AT_ONCE = 0;

  /** Where records go. */
  public interface Outputs {
    void message(IncoherenceRecord record);

    void entity(EntityRecord record);
  }

  /**
   * What is stored beside the entities.
   *
   * @param all is kept only under {@code required: each}
   * @param waiting the entities that have a parked message
   * @param unreviewed see {@link Entities}
   */
  public record Indexes(
      RequiredSources required, EntitySet all, EntitySet waiting, EntitySet unreviewed) {}

  private final FeaturePlan plan;
  private final Indexes indexes;
  private final Entities entities;
  private final Alarms alarms;
  private final Outputs outputs;
  private @Nullable Doubts doubts;
  private long now;

  public Akdb(FeaturePlan plan, Store store, Indexes indexes, Alarms alarms, Outputs outputs) {
    this.plan = plan;
    this.indexes = indexes;
    this.entities = new Entities(plan, store, indexes, this::reviewAll);
    this.alarms = alarms;
    this.outputs = outputs;
  }

  /** Sets the time from which the messages that arise from here on must settle. */
  public void setTime(long epochMillis) {
    now = epochMillis;
  }

  /**
   * Applies all of an epoch's changes to one entity, and holds the records that follow. The changes
   * are those that {@link HolderRows}, {@link Linker} and {@link DecisionRows} give, netted.
   */
  public void apply(Row entity, List<Change> changes) {
    entities.change(entity, changes, state -> review(state, changes));
    if (plan.feature().publishEntities()) {
      alarms.set(entity, REPORT, AT_ONCE);
    }
  }

  private void review(EntityState entity, List<Change> changes) {
    List<RowChange> rows = new ArrayList<>();
    for (Change change : changes) {
      if (change.side() == DecisionRows.side(plan.feature())) {
        entity.accepted().count(change.row(), change.weight());
        continue;
      }
      RowChange row = RowChange.of(change, plan.feature());
      if (row.isUnreadable()) {
        entity.unreadable(row.holder()).countNotBelowZero(row.address(), row.sign());
      } else {
        rows.add(row);
      }
    }
    // A row that keeps its value in some tuple must leave it before it comes back.
    rows.sort(Comparator.comparingLong(RowChange::sign));
    if (plan.feature().hasColumns()) {
      entity.columns().makeRoomFor(rows);
    }
    Mailbox mailbox = mailbox(entity);
    new Review(entity, entity.tuple(Tuple.WHOLE), mailbox, now).apply(rows);
    entity.splitTuples().forEach(column -> new Review(entity, column, mailbox, now).apply(rows));
    if (mailbox.hasParked()) {
      alarms.set(entity.name(), RELEASE, AT_ONCE);
    }
  }

  private void reviewAll(EntityState entity) {
    new Review(entity, entity.tuple(Tuple.WHOLE), mailbox(entity), now).all();
  }

  /**
   * Must come before the alarms of each epoch are rung, and so only once the inputs have loaded.
   *
   * @param problems all that the suppliers have now
   * @param sources as {@link RequiredSources} takes them. If any is new, this costs all entities
   */
  public void prepareToSend(Set<SupplierProblem> problems, Collection<Row> sources) {
    entities.endLoading();
    if (!sources.stream().filter(indexes.required()::add).toList().isEmpty()) {
      entities.reviewEach();
    }
    Doubts next = new Doubts(problems);
    if (doubts == null || !doubts.areAllAmong(next)) {
      indexes.waiting().forEach(entity -> alarms.set(entity, RELEASE, AT_ONCE));
    }
    doubts = next;
  }

  /** Does what an alarm that is due was set for. That may set others, which may be due as well. */
  public void ring(Row entity, Row subject, long epoch) {
    Doubts present = requireNonNull(doubts);
    entities.edit(
        entity,
        state -> {
          if (subject.equals(REPORT)) {
            new EntityReport(state).publish(epoch).ifPresent(outputs::entity);
          } else if (subject.equals(RELEASE)) {
            mailbox(state).release(present, now);
          } else {
            mailbox(state)
                .send(Identity.decode(subject), epoch, present)
                .ifPresent(outputs::message);
          }
        });
  }

  /**
   * Takes a message that an earlier AKDB left open, before any alarm has rung. This one then sends
   * only what has changed about it, as if it had sent it itself.
   */
  public void adopt(IncoherenceRecord open, long epoch) {
    Takeover takeover = new Takeover(plan, open);
    Identity identity = takeover.identity();
    if (identity == null) {
      outputs.message(takeover.removed(epoch));
    } else {
      entities.edit(
          Row.of(open.getEntity()),
          state -> mailbox(state).holdAnew(identity, takeover.enter(identity, state), now));
    }
  }

  private Mailbox mailbox(EntityState entity) {
    return new Mailbox(entity, alarms, indexes.waiting());
  }
}
