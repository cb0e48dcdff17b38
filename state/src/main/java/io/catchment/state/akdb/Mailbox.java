package io.catchment.state.akdb;

import static java.util.Objects.requireNonNull;

import io.catchment.avro.IncoherenceRecord;
import io.catchment.schemas.plan.FeaturePlan.HolderPlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.store.Shelf;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one entity that are open or held. {@link Shelves#LETTERS} maps each {@link
 * Identity} that has any to its {@link Letter}. A held message has an alarm, unless it fell due
 * while in {@link Doubts doubt}: then its identity is on {@link Shelves#PARKED}.
 */
final class Mailbox {
  /** In place of the time at which a parked message is due. */
  private static final long NEVER = Long.MAX_VALUE;

  private final EntityState entity;
  private final Shelf letters;
  private final Shelf parked;
  private final Alarms alarms;
  private final EntitySet waiting;

  /** Keeps the entity among those that are {@code waiting} while it has a parked message. */
  Mailbox(EntityState entity, Alarms alarms, EntitySet waiting) {
    this.entity = entity;
    this.letters = entity.shelf(Shelves.LETTERS);
    this.parked = entity.shelf(Shelves.PARKED);
    this.alarms = alarms;
    this.waiting = waiting;
  }

  /** Holds whatever takes the identity from its open message to how things stand. */
  void hold(Identity identity, Standing standing, long now) {
    Letter letter = Letter.read(letters, identity.encode());
    Message next = standing.after(letter.sent());
    if (!Objects.equals(next, letter.held())) {
      schedule(identity, letter, next, now);
    }
  }

  /** As {@link #hold}, for an identity whose open message has just been entered. */
  void holdAnew(Identity identity, Standing standing, long now) {
    Letter letter = Letter.read(letters, identity.encode());
    schedule(identity, letter, standing.after(letter.sent()), now);
  }

  private void schedule(Identity identity, Letter letter, @Nullable Message next, long now) {
    Row name = identity.encode();
    if (letter.due() == NEVER) {
      parked.remove(name);
      if (parked.isEmpty()) {
        waiting.set(entity.name(), false);
      }
    } else if (letter.held() != null) {
      alarms.cancel(entity.name(), name, letter.due());
    }
    long due = 0;
    if (next != null) {
      // Good news is no alarm, and advice that is out of date must not be followed meanwhile.
      due =
          next.isResolved() || next.amends(letter.sent())
              ? now
              : now + holder(identity).holder().settle().toMillis();
      alarms.set(entity.name(), name, due);
    }
    new Letter(letter.sent(), letter.since(), next, due).write(letters, name);
  }

  /** Takes the held message as sent, and gives it; or parks it, if it is in doubt. */
  Optional<IncoherenceRecord> send(Identity identity, long epoch, Doubts doubts) {
    Row name = identity.encode();
    Letter letter = Letter.read(letters, name);
    Message held = requireNonNull(letter.held(), "an alarm for a message that is not held");
    if (!held.isResolved() && (doubts.concern(entity) || doubts.mayHaveRow(entity, identity))) {
      new Letter(letter.sent(), letter.since(), held, NEVER).write(letters, name);
      parked.put(name, Row.EMPTY);
      waiting.set(entity.name(), true);
      return Optional.empty();
    }
    Message message = withReason(held, identity, letter.sent());
    long since = letter.sent() == null ? epoch : letter.since();
    new Letter(message.isResolved() ? null : message, since, null, 0).write(letters, name);
    return Optional.of(record(identity, message, since, epoch));
  }

  boolean hasParked() {
    return !parked.isEmpty();
  }

  /**
   * Lets the parked messages that are no longer in doubt settle anew: a supplier that is back may
   * have a backlog.
   */
  void release(Doubts doubts, long now) {
    if (!hasParked() || doubts.concern(entity)) {
      return;
    }
    List<Identity> identities = new ArrayList<>();
    parked.forEach(entry -> identities.add(Identity.decode(entry.getKey())));
    for (Identity identity : identities) {
      if (!doubts.mayHaveRow(entity, identity)) {
        Letter letter = Letter.read(letters, identity.encode());
        schedule(identity, letter, letter.held(), now);
      }
    }
  }

  /**
   * Two reasons are found only as the message leaves, since keeping them up to date would mean
   * visiting rows that have no message.
   */
  private Message withReason(Message held, Identity identity, @Nullable Message open) {
    if (held.equals(Message.REMOVED)) {
      boolean rejected = entity.unreadable(identity.holder()).get(identity.address()) != null;
      return rejected ? Message.UNREADABLE : held;
    }
    if (held.equals(Message.SUPERSEDED) && entity.feature().accepted() != null) {
      Tuple tuple = entity.tuple(identity.column());
      Ruling ruling = Verdict.of(entity.feature(), tuple).on(identity.holder());
      Value kept = valueFound(identity, requireNonNull(open));
      return entity.fault(identity, kept, ruling) == null ? held : Message.ACCEPTED;
    }
    return held;
  }

  /** For an identity that still holds what the message found. */
  private @Nullable Value valueFound(Identity identity, Message message) {
    Holding holding = entity.tuple(identity.column()).holding(identity.holder());
    return identity.isRow() ? holding.values().find(message.found()) : null;
  }

  private IncoherenceRecord record(Identity identity, Message message, long since, long epoch) {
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
      Holding holding = entity.tuple(identity.column()).holding(identity.holder());
      Row name = requireNonNull(holding.knownAs(valueFound(identity, message), identity.address()));
      record.setKnownAs(name.size() == 0 ? null : name.reader().text());
    }
    return record;
  }

  private HolderPlan holder(Identity identity) {
    return entity.plan().holders().get(identity.holder());
  }
}
