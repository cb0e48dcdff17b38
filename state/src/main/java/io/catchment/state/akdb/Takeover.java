package io.catchment.state.akdb;

import io.catchment.avro.IncoherenceRecord;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ValueText;
import io.catchment.state.store.Shelf;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fits a message that an earlier {@link Akdb} left open into one that has sent nothing yet. */
record Takeover(FeaturePlan plan, IncoherenceRecord open) {
  /** Null if the feature can no longer have a message with this identity. */
  @Nullable Identity identity() {
    int holder =
        plan.holders().stream().map(h -> h.holder().name()).toList().indexOf(open.getHolder());
    Integer column = column();
    Row address = holder < 0 ? null : address(plan.holders().get(holder).key());
    return address == null || column == null ? null : new Identity(holder, address, column);
  }

  /** Enters the message as sent, and says how things stand with its identity. */
  Standing enter(Identity identity, EntityState entity) {
    if (identity.column() != Tuple.WHOLE) {
      entity.columns().split(identity.column());
    }
    Shelf letters = entity.shelf(Shelves.LETTERS);
    Letter unsent = Letter.read(letters, identity.encode());
    Message sent = new Message(open.getKind(), open.getFound(), open.getExpected(), null);
    new Letter(sent, open.getSince(), unsent.held(), unsent.due())
        .write(letters, identity.encode());
    return unsent.held() != null
        ? new Standing.Faulted(unsent.held())
        : whereabouts(identity, entity.tuple(identity.column()).holding(identity.holder()));
  }

  /** The record that ends a message which has no {@link #identity}. */
  IncoherenceRecord removed(long epoch) {
    return IncoherenceRecord.newBuilder(open)
        .setEpoch(epoch)
        .setKind(Message.REMOVED.kind())
        .setFound(null)
        .setExpected(null)
        .setKnownAs(null)
        .setReason(Message.REMOVED.reason())
        .build();
  }

  /** For an identity that has no message now. A row is most likely to hold what it was told of. */
  private Standing whereabouts(Identity identity, Holding holding) {
    Predicate<@Nullable Value> holds = value -> holding.knownAs(value, identity.address()) != null;
    if (!identity.isRow() || holds.test(null)) {
      return new Standing.Clear(null);
    }
    List<Value> held = new ArrayList<>();
    Predicate<Value> search = value -> !(holds.test(value) && held.add(value));
    if (Stream.of(open.getFound(), open.getExpected())
        .flatMap(text -> Stream.ofNullable(holding.values().find(text)))
        .allMatch(search)) {
      holding.values().visitAll(search);
    }
    return held.isEmpty() ? new Standing.Removed() : new Standing.Clear(held.get(0));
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
