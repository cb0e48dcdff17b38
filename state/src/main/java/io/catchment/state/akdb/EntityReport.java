package io.catchment.state.akdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catchment.avro.EntityRecord;
import io.catchment.avro.EntityRow;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.FeaturePlan.HolderPlan;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.akdb.message.MessageIdentity;
import io.catchment.state.store.StateMap;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Words one entity's record of the stream {@code entities}. Its list of rows is cut short, which
 * bounds both the cost of a change and the size of a record.
 *
 * <p>{@link EntityMapNames#REPORTED} has one entry: the SHA-256 of the record that was published
 * last.
 */
final class EntityReport {
  static final int MOST_ROWS = 1000;

  /** JSON may take six bytes for a character, and a Kafka broker by default takes 1 MiB. */
  static final int MOST_CHARACTERS = 128 * 1024;

  private final FeaturePlan plan;
  private final EntityState entity;
  private final Tuple tuple;
  private final StateMap reported;
  private final SortedMap<Row, EntityRow> rows = new TreeMap<>();
  private long characters;

  EntityReport(EntityState entity) {
    this.plan = entity.plan();
    this.entity = entity;
    this.tuple = entity.tuple(Tuple.WHOLE);
    this.reported = entity.stateMap(EntityMapNames.REPORTED);
  }

  /** Takes the record as published, and gives it; none if it would say what the last one said. */
  Optional<EntityRecord> publish(long epoch) {
    EntityRecord record = describe();
    Row digest = record.getRowCount() == 0 ? null : digest(record);
    Row last = reported.get(Row.EMPTY);
    if (digest == null ? last == null : digest.equals(last)) {
      return Optional.empty();
    }
    if (digest == null) {
      reported.remove(Row.EMPTY);
    } else {
      reported.put(Row.EMPTY, digest);
    }
    record.setEpoch(epoch);
    return Optional.of(record);
  }

  private EntityRecord describe() {
    EntityRecord record = new EntityRecord();
    record.setFeature(plan.name());
    record.setEntity(entity.name().reader().text());
    record.setRowCount(tuple.rows());
    if (record.getRowCount() > 0) {
      Verdict verdict = Verdict.of(plan.feature(), tuple);
      record.setRelation(verdict.inSynchronization() ? "synchronization" : "identity");
      boolean disputed =
          entity.splitTuples().stream()
              .anyMatch(column -> Verdict.of(plan.feature(), column).incoherent());
      record.setStatus(Names.fold((disputed ? Verdict.Status.DISPUTED : verdict.status()).name()));
      record.setValue(verdict.agreed() == null ? null : verdict.agreed().text());
      record.setIncoherent(disputed || verdict.incoherent());
    }
    int holder = 0;
    while (holder < plan.holders().size() && listHolder(holder)) {
      holder++;
    }
    record.setRows(List.copyOf(rows.values()));
    return record;
  }

  /** Like the methods below, says whether there was room for all that it should list. */
  private boolean listHolder(int holder) {
    return tuple.holding(holder).values().visitAll(value -> listGroup(holder, value))
        && listGroup(holder, null);
  }

  private boolean listGroup(int holder, @Nullable Value value) {
    return tuple
        .holding(holder)
        .visitAddresses(
            value, address -> listRow(new MessageIdentity(holder, address, Tuple.WHOLE), value));
  }

  private boolean listRow(MessageIdentity identity, @Nullable Value value) {
    HolderPlan holder = plan.holders().get(identity.holder());
    RowReader address = identity.address().reader();
    EntityRow row = new EntityRow();
    row.setHolder(holder.holder().name());
    row.setSource(address.text());
    row.setOrigin(address.text());
    row.setKey(address.texts(holder.key()));
    row.setValue(value == null ? null : value.text());
    characters += row.toString().length();
    if (rows.size() == MOST_ROWS || characters > MOST_CHARACTERS) {
      return false;
    }
    rows.put(identity.encode(), row);
    return true;
  }

  private static Row digest(EntityRecord record) {
    try {
      MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
      return new Row(sha256.digest(record.toString().getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
