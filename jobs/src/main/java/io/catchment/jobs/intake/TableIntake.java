package io.catchment.jobs.intake;

import io.catchment.jobs.input.Arrival.Event;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.plan.TablePlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.BadValue;
import io.catchment.state.mirror.RowEvent;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Says what one input's events mean for one table.
 *
 * <p>An old row is trusted only as far as its key. So unless a row cannot move between sources, a
 * dropped change still travels as a delete, and a delete is dropped only if its key or origin tells
 * the source.
 */
final class TableIntake {
  /** A row's key, and its source where the key or origin tells it. */
  private record Identity(Row key, Row source) {}

  private final Input input;
  private final TablePlan plan;
  private final Table table;
  private final Intake.Listener listener;
  private final RowDecoder decoder;
  private final Rules rules;
  private final Tallies tallies;
  private final Envelope recordKey;
  private final BitSet unchanged = new BitSet();

  TableIntake(Input input, TablePlan plan, FieldNames names, Intake.Listener listener) {
    this.input = input;
    this.plan = plan;
    this.table = plan.table();
    this.listener = listener;
    this.decoder =
        new RowDecoder(input, plan, names, text -> listener.warn(input.place().say(text)));
    this.rules = new Rules(plan);
    this.tallies = new Tallies(plan, listener);
    this.recordKey = new Envelope(names);
  }

  Table table() {
    return table;
  }

  void flush() {
    tallies.flush();
  }

  void accept(String op, Envelope envelope, Event event, Origin origin) {
    switch (op) {
      case "c", "r", "u" -> upsert(op, envelope, event, origin);
      case "d" -> delete(envelope, event, origin);
      case "t" -> {
        if (!tallies.of(sourceOf(origin)).countAndDrop(envelope.commitTime())) {
          origin.shards().forEach(shard -> send(new RowEvent.Truncate(shard)));
        }
      }
      default -> {
        Image image = envelope.after().isPresent() ? envelope.after() : envelope.before();
        Identity row = identify(image, envelope.encodings(), origin);
        tallies.of(sourceOf(origin)).countAndDrop(envelope.commitTime());
        listener.rejected(
            rejection(
                    "unknown operation \"" + Rejection.cut(op, 40) + "\"",
                    event,
                    row == null ? null : row.key())
                .encode());
        remove(row, origin);
      }
    }
  }

  boolean canRead(byte[] key, Origin origin) {
    return identify(key, origin) != null;
  }

  void tombstone(Event event, Origin origin) {
    Identity row = identify(event.key(), origin);
    // It nearly always follows its own delete, so it is not counted as one more change.
    if (event.newKey() == null) {
      remove(row, origin);
    }
  }

  private void upsert(String op, Envelope envelope, Event event, Origin origin) {
    Image after = envelope.after();
    Encodings encodings = envelope.encodings();
    boolean dropped =
        tallies.of(decoder.source(after, encodings, origin)).countAndDrop(envelope.commitTime());
    boolean sourceIsInKey = table.sourceColumn() != null && table.keyTellsSource();
    if (dropped && !sourceIsInKey && (table.keyTellsSource() || table.fixedSource())) {
      return;
    }
    Identity old = op.equals("u") ? identify(envelope.before(), encodings, origin) : null;
    Row key = null;
    if (dropped) {
      Identity row = sourceIsInKey ? null : identify(after, encodings, origin);
      remove(row, origin);
      key = row == null ? null : row.key();
    } else {
      try {
        if (!after.isPresent()) {
          throw new BadValue("the event has no \"after\" row");
        }
        key = decoder.key(after, encodings);
        put(key, envelope, event, origin, old);
      } catch (BadValue e) {
        Row known = key != null || old == null ? key : old.key();
        listener.rejected(rejection(e.reason(), event, known).encode());
        if (key != null) {
          send(new RowEvent.Delete(origin.shardOf(key), key));
        }
      }
    }
    if (old != null && !old.key().equals(key)) {
      remove(old, origin);
    }
  }

  private void put(Row key, Envelope envelope, Event event, Origin origin, @Nullable Identity old) {
    unchanged.clear();
    Row row = decoder.row(envelope.after(), envelope.encodings(), origin, unchanged);
    Row shard = origin.shardOf(key);
    if (unchanged.isEmpty()) {
      String violation = rules.violation(row);
      if (violation != null) {
        throw new BadValue(violation);
      }
      send(new RowEvent.Put(shard, key, row));
      return;
    }
    String reason =
        "column \"%s\" was left out as unchanged, and no earlier value is held. Give the table REPLICA IDENTITY FULL"
            .formatted(plan.columns().get(unchanged.nextSetBit(0)).name());
    Identity moved = identify(event.oldKey(), origin);
    Identity earlier = moved != null ? moved : old;
    send(
        new RowEvent.Patch(
            shard,
            key,
            row,
            (BitSet) unchanged.clone(),
            earlier == null ? key : earlier.key(),
            moved != null && origin.isOneShard() && isNeeded(moved),
            rejection(reason, event, key).encode()));
  }

  private void delete(Envelope envelope, Event event, Origin origin) {
    Identity row = identify(envelope.before(), envelope.encodings(), origin);
    row = row != null ? row : identify(event.key(), origin);
    if (tallies
        .of(row == null ? sourceOf(origin) : row.source())
        .countAndDrop(envelope.commitTime())) {
      return;
    }
    if (row == null) {
      listener.rejected(
          rejection("a delete needs its key, but " + whyNoKey(envelope), event, null).encode());
      return;
    }
    Identity moved = identify(event.newKey(), origin);
    if (moved != null && origin.isOneShard() && isNeeded(moved)) {
      send(new RowEvent.HandOver(origin.shardOf(row.key()), row.key(), moved.key()));
    } else {
      remove(row, origin);
    }
  }

  private String whyNoKey(Envelope envelope) {
    try {
      decoder.key(envelope.before(), envelope.encodings());
    } catch (BadValue e) {
      return envelope.before().isPresent() ? e.reason() : "the event has no \"before\" row";
    }
    throw new IllegalStateException("the key is readable");
  }

  private void remove(@Nullable Identity row, Origin origin) {
    if (row != null && isNeeded(row)) {
      send(new RowEvent.Delete(origin.shardOf(row.key()), row.key()));
    }
  }

  private boolean isNeeded(Identity row) {
    return tallies.of(row.source()).isNeeded();
  }

  private Row sourceOf(Origin origin) {
    return table.sourceColumn() == null ? origin.source() : Tallies.UNKNOWN;
  }

  private @Nullable Identity identify(Image image, Encodings encodings, Origin origin) {
    Row key = decoder.keyIfReadable(image, encodings);
    return key == null
        ? null
        : new Identity(
            key,
            table.keyTellsSource() ? decoder.source(image, encodings, origin) : Tallies.UNKNOWN);
  }

  private @Nullable Identity identify(byte @Nullable [] key, Origin origin) {
    if (key == null) {
      return null;
    }
    try {
      recordKey.parseKey(key, decoder.bareKeyField());
    } catch (BadValue notJson) {
      return null;
    }
    return identify(recordKey.before(), recordKey.encodings(), origin);
  }

  private void send(RowEvent event) {
    listener.changed(table, event);
  }

  private Rejection rejection(String reason, Event event, @Nullable Row key) {
    return new Rejection(
        input.name(),
        event.channel().position(event.offset()),
        Rejection.about(table, reason),
        event.value() == null ? null : Rejection.payloadOf(event.value()),
        table.name(),
        key == null ? null : key.reader().texts(table.keyColumns()),
        null);
  }
}
