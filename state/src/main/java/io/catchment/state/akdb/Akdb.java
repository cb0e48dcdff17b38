package io.catchment.state.akdb;

import io.catchment.avro.EntityRecord;
import io.catchment.avro.IncoherenceRecord;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.state.batch.Change;
import io.catchment.state.store.Store;
import java.util.List;

/**
 * Tests the entities of one feature and decides what to tell their holders. Nothing is published
 * until its alarm rings, so whoever rings them decides when the inputs can be trusted.
 *
 * <p>Holds the {@link Entities}. An epoch costs its changed rows plus the messages that it changes,
 * each times the logarithm of the entity's number of distinct values.
 */
public final class Akdb {
  /** The subject of the alarm for an entity's own record. Any other is an {@link Identity}. */
  private static final Row REPORT = Row.EMPTY;

  /** Always due, and always the same, so that an entity has at most one such alarm. */
  private static final long AT_ONCE = 0;

  /** Where records go. */
  public interface Outputs {
    void message(IncoherenceRecord record);

    void entity(EntityRecord record);
  }

  private final FeaturePlan plan;
  private final Entities entities;
  private final Alarms alarms;
  private final Outputs outputs;

  public Akdb(FeaturePlan plan, Store store, Alarms alarms, Outputs outputs) {
    this.plan = plan;
    this.entities = new Entities(plan, store);
    this.alarms = alarms;
    this.outputs = outputs;
  }

  /** Applies all of an epoch's changes to one entity, and holds the records that follow. */
  public void apply(Row entity, List<Change> changes, long now) {
    entities.change(
        entity,
        changes,
        shelves -> {
          Mailbox mailbox = new Mailbox(plan, entity, shelves, alarms);
          new Review(plan.feature(), new Tuple(plan, shelves), mailbox, now).apply(changes);
        });
    if (plan.feature().publishEntities()) {
      alarms.set(entity, REPORT, AT_ONCE);
    }
  }

  /** Publishes the record whose alarm is due. */
  public void ring(Row entity, Row subject, long epoch) {
    entities.edit(
        entity,
        shelves -> {
          if (subject.equals(REPORT)) {
            new EntityReport(plan, entity, shelves).publish(epoch).ifPresent(outputs::entity);
          } else {
            Mailbox mailbox = new Mailbox(plan, entity, shelves, alarms);
            outputs.message(mailbox.send(Identity.decode(subject), epoch));
          }
        });
  }
}
