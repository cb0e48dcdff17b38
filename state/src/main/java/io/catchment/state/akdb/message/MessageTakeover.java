package io.catchment.state.akdb.message;

import io.catchment.avro.IncoherenceRecord;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ValueText;
import io.catchment.state.akdb.Akdb;
import io.catchment.state.akdb.EntityMapNames;
import io.catchment.state.akdb.EntityState;
import io.catchment.state.akdb.HolderValues;
import io.catchment.state.akdb.Tuple;
import io.catchment.state.akdb.Value;
import io.catchment.state.store.StateMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fits a message that an earlier {@link Akdb} left open into one that has sent nothing yet. */
public record MessageTakeover(FeaturePlan plan, IncoherenceRecord open) {
  /** Null if the feature can no longer have a message with this identity. */
  public @Nullable MessageIdentity identity() {
    int holder =
        plan.holders().stream().map(h -> h.holder().name()).toList().indexOf(open.getHolder());
    Integer column = column();
    Row address = holder < 0 ? null : address(plan.holders().get(holder).key());
    return address == null || column == null ? null : new MessageIdentity(holder, address, column);
  }

  /** Enters the message as sent, and says how things stand with its identity. */
  public MessageStatus enter(MessageIdentity identity, EntityState entity) {
    if (identity.column() != Tuple.WHOLE) {
      entity.columns().split(identity.column());
    }
    StateMap messages = entity.stateMap(EntityMapNames.MESSAGES);
    PendingMessage unsent = PendingMessage.read(messages, identity.encode());
    MessageContent sent =
        new MessageContent(open.getKind(), open.getFound(), open.getExpected(), null);
    new PendingMessage(sent, open.getSince(), unsent.held(), unsent.due())
        .write(messages, identity.encode());
    return unsent.held() != null
        ? new MessageStatus.Faulted(unsent.held())
        : whereabouts(identity, entity.tuple(identity.column()).holding(identity.holder()));
  }

  /** The record that ends a message which has no {@link #identity}. */
  public IncoherenceRecord removed(long epoch) {
    return IncoherenceRecord.newBuilder(open)
        .setEpoch(epoch)
        .setKind(MessageContent.REMOVED.kind())
        .setFound(null)
        .setExpected(null)
        .setKnownAs(null)
        .setReason(MessageContent.REMOVED.reason())
        .build();
  }

  /** For an identity that has no message now. A row is most likely to hold what it was told of. */
  private MessageStatus whereabouts(MessageIdentity identity, HolderValues holding) {
    Predicate<@Nullable Value> holds = value -> holding.knownAs(value, identity.address()) != null;
    if (!identity.isRow() || holds.test(null)) {
      return new MessageStatus.Clear(null);
    }
    List<Value> held = new ArrayList<>();
    Predicate<Value> search = value -> !(holds.test(value) && held.add(value));
    if (Stream.of(open.getFound(), open.getExpected())
        .flatMap(text -> Stream.ofNullable(holding.values().find(text)))
        .allMatch(search)) {
      holding.values().visitAll(search);
    }
    return held.isEmpty() ? new MessageStatus.Removed() : new MessageStatus.Clear(held.get(0));
  }

  private @Nullable Integer column() {
    if (open.getColumn() != null) {
      return plan.valueOf(open.getColumn()).orElse(null);
    }
    boolean wasOfOneValue = plan.feature().hasColumns() && open.getFound() != null;
    return wasOfOneValue ? null : Tuple.WHOLE;
  }

  private @Nullable Row address(List<Column> columns) {
    Map<String, String> key = open.getKey();
    if (key == null) {
      return open.getSource() == null ? Row.EMPTY : Row.of(open.getSource());
    }
    RowWriter values = new RowWriter();
    try {
      for (Column column : columns) {
        String text = key.get(column.name());
        values.value(text == null ? null : ValueText.parse(text, column.type()));
      }
    } catch (BadValue retyped) {
      return null;
    }
    Row row = values.build();
    return row.reader().texts(columns).equals(key)
        ? Row.of(open.getSource(), open.getOrigin()).concat(row)
        : null;
  }
}
