package io.catchment.state.akdb;

import static java.util.Objects.requireNonNull;

import io.catchment.avro.IncoherenceRecord;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.FeaturePlan.HolderPlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.store.PackedShelves;
import io.catchment.state.store.Shelf;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one entity that are open or held. {@link Shelves#LETTERS} maps each {@link
 * Identity} that has any to its {@link Letter}, and each held message has an alarm.
 */
final class Mailbox {
  private final FeaturePlan plan;
  private final Row entity;
  private final PackedShelves shelves;
  private final Shelf letters;
  private final Alarms alarms;

  Mailbox(FeaturePlan plan, Row entity, PackedShelves shelves, Alarms alarms) {
    this.plan = plan;
    this.entity = entity;
    this.shelves = shelves;
    this.letters = shelves.shelf(Shelves.LETTERS);
    this.alarms = alarms;
  }

  /** Holds whatever takes the identity from its open message to how things stand. */
  void hold(Identity identity, Standing standing, long now) {
    Row name = identity.encode();
    Letter letter = Letter.read(letters, name);
    Message next = standing.after(letter.sent());
    if (Objects.equals(next, letter.held())) {
      return;
    }
    if (letter.held() != null) {
      alarms.cancel(entity, name, letter.due());
    }
    long due = 0;
    if (next != null) {
      // Good news is no alarm, so it does not wait.
      due = next.isResolved() ? now : now + holder(identity).holder().settle().toMillis();
      alarms.set(entity, name, due);
    }
    new Letter(letter.sent(), letter.since(), next, due).write(letters, name);
  }

  /** Takes the held message as sent, and gives it. */
  IncoherenceRecord send(Identity identity, long epoch) {
    Letter letter = Letter.read(letters, identity.encode());
    Message message = requireNonNull(letter.held(), "an alarm for a message that is not held");
    if (message.equals(Message.SUPERSEDED) && isAccepted(identity.holder(), letter.sent())) {
      message = Message.ACCEPTED;
    }
    long since = letter.sent() == null ? epoch : letter.since();
    new Letter(message.isResolved() ? null : message, since, null, 0)
        .write(letters, identity.encode());

    IncoherenceRecord record = new IncoherenceRecord();
    record.setEpoch(epoch);
    record.setFeature(plan.name());
    record.setEntity(entity.reader().text());
    record.setHolder(holder(identity).holder().name());
    RowReader address = identity.address().reader();
    if (address.hasNext()) {
      record.setSource(address.text());
      record.setOrigin(address.text());
      record.setKey(address.texts(holder(identity).key()));
    }
    record.setKind(message.kind());
    record.setFound(message.found());
    record.setExpected(message.expected());
    record.setSince(since);
    record.setReason(message.reason());
    if (message.isMismatch() && plan.feature().links() != null) {
      Holding holding = new Tuple(plan, shelves).holding(identity.holder());
      Value value = holding.values().find(requireNonNull(message.found()));
      record.setKnownAs(holding.knownAs(value, identity.address()));
    }
    return record;
  }

  /**
   * Whether a row that kept its value is clear only by an acceptance. Asked as the message leaves,
   * since keeping it up to date would mean visiting rows that have no message.
   */
  private boolean isAccepted(int holder, @Nullable Message open) {
    if (plan.feature().accepted() == null || open == null || open.found() == null) {
      return false;
    }
    Tuple tuple = new Tuple(plan, shelves);
    Value value = requireNonNull(tuple.holding(holder).values().find(open.found()));
    return Verdict.of(plan.feature(), tuple).on(holder).toValue(value, tuple.comparison()) != null;
  }

  private HolderPlan holder(Identity identity) {
    return plan.holders().get(identity.holder());
  }
}
