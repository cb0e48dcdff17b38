package io.catchment.state.akdb;

import io.catchment.avro.IncoherenceRecord;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ValueText;
import io.catchment.state.store.PackedShelves;
import io.catchment.state.store.Shelf;
import io.catchment.state.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells an {@link Akdb} that has sent nothing yet of the messages that an earlier one left open. It
 * then sends only what has changed about them, as if it had sent them itself.
 */
public final class Takeover {
  private final FeaturePlan plan;
  private final Entities entities;
  private final Alarms alarms;

  public Takeover(FeaturePlan plan, Store store, Alarms alarms) {
    this.plan = plan;
    this.entities = new Entities(plan, store);
    this.alarms = alarms;
  }

  /** Says false if the feature can no longer have a message with this identity. */
  public boolean adopt(IncoherenceRecord open, long now) {
    Identity identity = identity(open);
    if (identity == null) {
      return false;
    }
    Row entity = Row.of(open.getEntity());
    entities.edit(entity, shelves -> adopt(open, identity, entity, shelves, now));
    return true;
  }

  private void adopt(
      IncoherenceRecord open, Identity identity, Row entity, PackedShelves shelves, long now) {
    Shelf letters = shelves.shelf(Shelves.LETTERS);
    Letter unsent = Letter.read(letters, identity.encode());
    Message sent = new Message(open.getKind(), open.getFound(), open.getExpected(), null);
    new Letter(sent, open.getSince(), unsent.held(), unsent.due())
        .write(letters, identity.encode());
    Standing standing =
        unsent.held() != null
            ? new Standing.Faulted(unsent.held())
            : whereabouts(identity, sent, shelves);
    new Mailbox(plan, entity, shelves, alarms).hold(identity, standing, now);
  }

  /** Turns a message that cannot be adopted into the one that ends it. */
  public static IncoherenceRecord removed(IncoherenceRecord open, long epoch) {
    open.setEpoch(epoch);
    open.setKind(Message.REMOVED.kind());
    open.setFound(null);
    open.setExpected(null);
    open.setReason(Message.REMOVED.reason());
    return open;
  }

  /** For an identity that has no message now. A row is most likely to hold what it was told of. */
  private Standing whereabouts(Identity identity, Message sent, PackedShelves shelves) {
    Predicate<@Nullable Value> holds =
        value ->
            shelves.shelf(Shelves.addresses(identity.holder(), value)).get(identity.address())
                != null;
    if (identity.address().equals(Row.EMPTY) || holds.test(null)) {
      return new Standing.Clear(null);
    }
    ValueTree values = new Tuple(plan, shelves).holding(identity.holder()).values();
    List<Value> held = new ArrayList<>();
    Predicate<Value> search = value -> !(holds.test(value) && held.add(value));
    if (Stream.of(sent.found(), sent.expected())
        .flatMap(text -> Stream.ofNullable(text == null ? null : values.find(text)))
        .allMatch(search)) {
      values.visitAll(search);
    }
    return held.isEmpty() ? new Standing.Removed() : new Standing.Clear(held.get(0).text());
  }

  private @Nullable Identity identity(IncoherenceRecord open) {
    int holder =
        plan.holders().stream().map(h -> h.holder().name()).toList().indexOf(open.getHolder());
    Map<String, String> key = open.getKey();
    if (holder < 0 || key == null) {
      return holder < 0 ? null : Identity.ofHolder(holder);
    }
    List<Column> columns = plan.holders().get(holder).key();
    RowWriter values = new RowWriter();
    try {
      for (Column column : columns) {
        values.value(ValueText.parse(key.getOrDefault(column.name(), ""), column.type()));
      }
    } catch (BadValue retyped) {
      return null;
    }
    Row row = values.build();
    return row.reader().texts(columns).equals(key)
        ? new Identity(holder, Row.of(open.getSource(), open.getOrigin()).concat(row))
        : null;
  }
}
