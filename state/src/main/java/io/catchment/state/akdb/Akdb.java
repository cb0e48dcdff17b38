package io.catchment.state.akdb;

import static java.util.Objects.requireNonNull;

import io.catchment.avro.IncoherenceRecord;
import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Feature.Holder;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.batch.Change;
import io.catchment.state.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tests the entities of one feature and decides what to tell their holders. Holds a {@link Tuple}
 * for each entity. An epoch costs its changed rows plus the messages that it changes.
 *
 * <p>A row's address is its source, origin and key. A message's identity within an entity is the
 * holder, then the address if it goes to a row.
 */
public final class Akdb {
  private static final int SUPPLIER = 0;

  private final FeaturePlan plan;
  private final List<Holder> holders;
  private final Store store;
  private final Alarms alarms;

  public Akdb(FeaturePlan plan, Store store, Alarms alarms) {
    this.plan = plan;
    this.holders = plan.feature().holders();
    this.store = store;
    this.alarms = alarms;
  }

  /** Applies all of an epoch's changes to one entity, and holds the messages that follow. */
  public void apply(Row entity, List<Change> changes, long now) {
    new Review(entity, now).apply(changes);
  }

  /** Sends the message whose alarm has gone off. */
  public IncoherenceRecord send(Row entity, Row identity, long epoch) {
    Tuple tuple = new Tuple(store, entity);
    Letter letter = Letter.read(tuple.letters(), identity);
    Message message = requireNonNull(letter.held(), "an alarm for a message that is not held");
    long since = letter.sent() == null ? epoch : letter.since();
    new Letter(message.isResolved() ? null : message, since, null, 0)
        .write(tuple.letters(), identity);
    tuple.save();

    RowReader address = identity.reader();
    int holder = address.smallInteger();
    IncoherenceRecord record = new IncoherenceRecord();
    record.setEpoch(epoch);
    record.setFeature(plan.name());
    record.setEntity(entity.reader().text());
    record.setHolder(holders.get(holder).name());
    if (address.hasNext()) {
      record.setSource(address.text());
      record.setOrigin(address.text());
      record.setKey(address.texts(plan.holders().get(holder).key()));
    }
    record.setKind(message.kind());
    record.setFound(message.found());
    record.setExpected(message.expected());
    record.setSince(since);
    record.setReason(message.reason());
    return record;
  }

  /** One epoch's work on one entity. */
  private final class Review {
    private final Row entity;
    private final long now;
    private final Tuple tuple;

    Review(Row entity, long now) {
      this.entity = entity;
      this.now = now;
      this.tuple = new Tuple(store, entity);
    }

    void apply(List<Change> changes) {
      Verdict before = judge();
      Map<Row, Optional<Value>> changedRows = new HashMap<>();
      for (Change change : changes) {
        RowReader reader = change.row().reader();
        Value value = Value.read(reader);
        Row address = reader.rest();
        tuple.change(change.side(), value, address, change.weight());
        if (change.weight() > 0) {
          changedRows.put(identity(change.side(), address), Optional.of(value));
        } else {
          changedRows.putIfAbsent(identity(change.side(), address), Optional.empty());
        }
      }
      Verdict after = judge();
      changedRows.forEach((identity, value) -> reviewRow(identity, value.orElse(null), after));
      for (int holder = 0; holder < holders.size(); holder++) {
        if (concerns(before, holder) || concerns(after, holder)) {
          reviewHolder(holder, before, after);
        }
      }
      tuple.save();
    }

    private Verdict judge() {
      Value reference = null;
      for (Value value : tuple.values(SUPPLIER)) {
        if (value.isNull()) {
          continue;
        }
        if (reference != null && !reference.common().equals(value.common())) {
          return new Verdict.Conflict();
        }
        reference = value;
      }
      if (reference != null) {
        return new Verdict.Expect(reference);
      }
      boolean mustBeSupplied =
          plan.feature().coherence() == Feature.Coherence.STRONG
              && plan.feature().paradigm() == Feature.Paradigm.ACTIVE;
      return mustBeSupplied && anyoneHasValue() ? new Verdict.Unsupplied() : new Verdict.Quiet();
    }

    private boolean anyoneHasValue() {
      for (int holder = 0; holder < holders.size(); holder++) {
        for (Value value : tuple.values(holder)) {
          if (!value.isNull()) {
            return true;
          }
        }
      }
      return false;
    }

    private void reviewHolder(int holder, Verdict before, Verdict after) {
      Message toHolder = concerns(after, holder) ? after.toAbsentHolder() : null;
      if (toHolder != null || before.toAbsentHolder() != null) {
        boolean stands = toHolder != null && !tuple.hasRows(holder);
        hold(identity(holder, Row.EMPTY), stands ? toHolder : null, sent -> "superseded");
      }
      if (before.equals(after)) {
        return;
      }
      for (Value value : tuple.values(holder)) {
        if (!Objects.equals(message(before, holder, value), message(after, holder, value))) {
          for (Row address : tuple.addresses(holder, value)) {
            reviewRow(identity(holder, address), value, after);
          }
        }
      }
    }

    /** The value is null if the row has left the entity. */
    private void reviewRow(Row identity, @Nullable Value value, Verdict verdict) {
      if (value == null) {
        hold(identity, null, sent -> "removed");
      } else {
        hold(
            identity,
            message(verdict, identity.reader().smallInteger(), value),
            sent -> Objects.equals(sent.found(), value.text()) ? "superseded" : "corrected");
      }
    }

    /** Holds whatever takes the identity from its open message to the one that stands now. */
    private void hold(Row identity, @Nullable Message standing, Function<Message, String> reason) {
      Letter letter = Letter.read(tuple.letters(), identity);
      Message sent = letter.sent();
      Message next = null;
      if (standing == null && sent != null) {
        next = Message.resolved(reason.apply(sent));
      } else if (!Objects.equals(standing, sent)) {
        next = standing;
      }
      if (Objects.equals(next, letter.held())) {
        return;
      }
      if (letter.held() != null) {
        alarms.cancel(entity, identity, letter.due());
      }
      long due = now;
      if (next != null) {
        due +=
            next.isResolved()
                ? 0
                : holders.get(identity.reader().smallInteger()).settle().toMillis();
        alarms.set(entity, identity, due);
      }
      new Letter(sent, letter.since(), next, due).write(tuple.letters(), identity);
    }
  }

  private @Nullable Message message(Verdict verdict, int holder, Value value) {
    return concerns(verdict, holder) ? verdict.toRow(value) : null;
  }

  private boolean concerns(Verdict verdict, int holder) {
    return verdict.concerns(holders.get(holder).role());
  }

  private static Row identity(int holder, Row address) {
    return Row.of(holder).concat(address);
  }
}
