package io.catchment.state.akdb.message;

import static java.util.Objects.requireNonNull;

import io.catchment.avro.IncoherenceRecord;
import io.catchment.schemas.plan.FeaturePlan.HolderPlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.akdb.EntityMapNames;
import io.catchment.state.akdb.EntitySet;
import io.catchment.state.akdb.EntityState;
import io.catchment.state.akdb.HolderValues;
import io.catchment.state.akdb.HolderVerdict;
import io.catchment.state.akdb.Tuple;
import io.catchment.state.akdb.Value;
import io.catchment.state.akdb.Verdict;
import io.catchment.state.store.StateMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one entity that are open or held. {@link EntityMapNames#MESSAGES} maps each
 * {@link MessageIdentity} that has any to its {@link PendingMessage}. A held message has an alarm,
 * unless it fell due while in {@link MessageDoubts doubt}: then its identity is on {@link
 * EntityMapNames#PARKED}.
 */
public final class EntityMessages {
  /** In place of the time at which a parked message is due. */
  private static final long NEVER = Long.MAX_VALUE;

  private final EntityState entity;
  private final StateMap messages;
  private final StateMap parked;
  private final SettleTimers alarms;
  private final EntitySet waiting;

  /** Keeps the entity among those that are {@code waiting} while it has a parked message. */
  public EntityMessages(EntityState entity, SettleTimers alarms, EntitySet waiting) {
    this.entity = entity;
    this.messages = entity.stateMap(EntityMapNames.MESSAGES);
    this.parked = entity.stateMap(EntityMapNames.PARKED);
    this.alarms = alarms;
    this.waiting = waiting;
  }

  /** Holds whatever takes the identity from its open message to how things stand. */
  public void hold(MessageIdentity identity, MessageStatus standing, long now) {
    PendingMessage pendingMessage = PendingMessage.read(messages, identity.encode());
    MessageContent next = standing.after(pendingMessage.sent());
    if (!Objects.equals(next, pendingMessage.held())) {
      schedule(identity, pendingMessage, next, now);
    }
  }

  /** As {@link #hold}, for an identity whose open message has just been entered. */
  public void holdAnew(MessageIdentity identity, MessageStatus standing, long now) {
    PendingMessage pendingMessage = PendingMessage.read(messages, identity.encode());
    schedule(identity, pendingMessage, standing.after(pendingMessage.sent()), now);
  }

  private void schedule(
      MessageIdentity identity,
      PendingMessage pendingMessage,
      @Nullable MessageContent next,
      long now) {
    Row name = identity.encode();
    if (pendingMessage.due() == NEVER) {
      parked.remove(name);
      if (parked.isEmpty()) {
        waiting.set(entity.name(), false);
      }
    } else if (pendingMessage.held() != null) {
      alarms.cancel(entity.name(), name, pendingMessage.due());
    }
    long due = 0;
    if (next != null) {
      // Good news is no alarm, and advice that is out of date must not be followed meanwhile.
      due =
          next.isResolved() || next.amends(pendingMessage.sent())
              ? now
              : now + holder(identity).holder().settle().toMillis();
      alarms.set(entity.name(), name, due);
    }
    new PendingMessage(pendingMessage.sent(), pendingMessage.since(), next, due)
        .write(messages, name);
  }

  /** Takes the held message as sent, and gives it; or parks it, if it is in doubt. */
  public Optional<IncoherenceRecord> send(
      MessageIdentity identity, long epoch, MessageDoubts doubts) {
    Row name = identity.encode();
    PendingMessage pendingMessage = PendingMessage.read(messages, name);
    MessageContent held =
        requireNonNull(pendingMessage.held(), "an alarm for a message that is not held");
    if (!held.isResolved() && (doubts.concern(entity) || doubts.mayHaveRow(entity, identity))) {
      new PendingMessage(pendingMessage.sent(), pendingMessage.since(), held, NEVER)
          .write(messages, name);
      parked.put(name, Row.EMPTY);
      waiting.set(entity.name(), true);
      return Optional.empty();
    }
    MessageContent message = withReason(held, identity, pendingMessage.sent());
    long since = pendingMessage.sent() == null ? epoch : pendingMessage.since();
    new PendingMessage(message.isResolved() ? null : message, since, null, 0).write(messages, name);
    return Optional.of(record(identity, message, since, epoch));
  }

  public boolean hasParked() {
    return !parked.isEmpty();
  }

  /**
   * Lets the parked messages that are no longer in doubt settle anew: a supplier that is back may
   * have a backlog.
   */
  public void release(MessageDoubts doubts, long now) {
    if (!hasParked() || doubts.concern(entity)) {
      return;
    }
    List<MessageIdentity> identities = new ArrayList<>();
    parked.forEach(entry -> identities.add(MessageIdentity.decode(entry.getKey())));
    for (MessageIdentity identity : identities) {
      if (!doubts.mayHaveRow(entity, identity)) {
        PendingMessage pendingMessage = PendingMessage.read(messages, identity.encode());
        schedule(identity, pendingMessage, pendingMessage.held(), now);
      }
    }
  }

  /**
   * Two reasons are found only as the message leaves, since keeping them up to date would mean
   * visiting rows that have no message.
   */
  private MessageContent withReason(
      MessageContent held, MessageIdentity identity, @Nullable MessageContent open) {
    if (held.equals(MessageContent.REMOVED)) {
      boolean rejected = entity.unreadable(identity.holder()).get(identity.address()) != null;
      return rejected ? MessageContent.UNREADABLE : held;
    }
    if (held.equals(MessageContent.SUPERSEDED) && entity.feature().accepted() != null) {
      Tuple tuple = entity.tuple(identity.column());
      HolderVerdict ruling = Verdict.of(entity.feature(), tuple).on(identity.holder());
      Value kept = valueFound(identity, requireNonNull(open));
      return entity.fault(identity, kept, ruling) == null ? held : MessageContent.ACCEPTED;
    }
    return held;
  }

  /** For an identity that still holds what the message found. */
  private @Nullable Value valueFound(MessageIdentity identity, MessageContent message) {
    HolderValues holding = entity.tuple(identity.column()).holding(identity.holder());
    return identity.isRow() ? holding.values().find(message.found()) : null;
  }

  private IncoherenceRecord record(
      MessageIdentity identity, MessageContent message, long since, long epoch) {
    IncoherenceRecord record = new IncoherenceRecord();
    record.setEpoch(epoch);
    record.setFeature(entity.plan().name());
    record.setEntity(entity.name().reader().text());
    record.setHolder(holder(identity).holder().name());
    record.setSource(identity.source());
    if (identity.isRow()) {
      RowReader address = identity.address().reader().skip();
      record.setOrigin(address.text());
      record.setKey(address.texts(holder(identity).key()));
    }
    if (identity.column() != Tuple.WHOLE) {
      record.setColumn(entity.plan().values().get(identity.column()).column());
    }
    record.setKind(message.kind());
    record.setFound(message.found());
    record.setExpected(message.expected());
    record.setSince(since);
    record.setReason(message.reason());
    if (message.isMismatch() && entity.feature().links() != null) {
      HolderValues holding = entity.tuple(identity.column()).holding(identity.holder());
      Row name = requireNonNull(holding.knownAs(valueFound(identity, message), identity.address()));
      record.setKnownAs(name.size() == 0 ? null : name.reader().text());
    }
    return record;
  }

  private HolderPlan holder(MessageIdentity identity) {
    return entity.plan().holders().get(identity.holder());
  }
}
