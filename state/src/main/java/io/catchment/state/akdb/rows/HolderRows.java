package io.catchment.state.akdb.rows;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.FeaturePlan.HolderPlan;
import io.catchment.schemas.plan.FeaturePlan.ValuePlan;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ValueText;
import io.catchment.state.akdb.Akdb;
import io.catchment.state.akdb.Value;
import io.catchment.state.akdb.ValueLayout;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows that a holder's plan gives into deltas for {@link Akdb}. A delta has the holder's
 * position as its side and the entity's name as its key. Its row has what the row holds, as {@link
 * ValueLayout} has it, or NULL for no value; and then the row's source, origin and key.
 */
public final class HolderRows {
  /** What a row holds that was rejected. */
  public static final Row UNREADABLE = Row.EMPTY;

  private final int holder;
  private final FeaturePlan feature;
  private final List<Column> columns;
  private final List<Column> entityParts;
  private final ColumnType sourceType;
  private final RowWriter writer = new RowWriter();
  private final RowWriter cells = new RowWriter();

  public HolderRows(FeaturePlan feature, int holder) {
    HolderPlan plan = feature.holders().get(holder);
    this.holder = holder;
    this.feature = feature;
    this.columns = plan.rows().columns();
    this.entityParts = columns.subList(0, plan.holder().entity().size());
    this.sourceType = plan.sourceType();
  }

  /** Null if the row represents no entity. */
  public @Nullable Delta delta(Row row, long weight) {
    RowReader reader = row.reader();
    Row entity = entity(reader);
    if (entity == null) {
      return null;
    }
    if (feature.feature().hasColumns()) {
      return delta(entity, cells(reader), reader, weight);
    } else if (reader.nextIsNull()) {
      return delta(entity, null, reader.skip().skip().skip(), weight);
    }
    return delta(entity, value(reader, columns.get(entityParts.size()).type()), reader, weight);
  }

  /** As {@link #delta}, for a row whose values cannot be read and are left out of it. */
  public @Nullable Delta unreadable(Row row, long weight) {
    RowReader reader = row.reader();
    Row entity = entity(reader);
    return entity == null ? null : delta(entity, UNREADABLE, reader, weight);
  }

  /** The source of a delta's row. */
  public static String source(Delta delta) {
    return delta.row().reader().skip().text();
  }

  private Delta delta(Row entity, @Nullable Row held, RowReader address, long weight) {
    writer.value(held);
    if (address.nextIsNull()) { // only in a row that was rejected
      address.skip();
      writer.value("");
    } else {
      copyAsText(address, sourceType);
    }
    return new Delta(holder, entity, writer.fields(address.rest()).build(), weight);
  }

  private Row cells(RowReader reader) {
    int field = entityParts.size();
    for (ValuePlan value : feature.values()) {
      if (value.plain()) {
        reader.copyTo(cells);
      } else {
        cells.value(value(reader, columns.get(field).type()));
      }
      field += value.plain() ? 1 : 3;
    }
    // Tables of nothing but keys have no cells, and are readable all the same.
    return cells.size() == 0 ? Row.NULL : cells.build();
  }

  private @Nullable Row entity(RowReader reader) {
    String name = null;
    for (Column column : entityParts) {
      Object part = reader.value(column.type());
      if (part == null) {
        return null;
      }
      String text = ValueText.of(part instanceof BigDecimal n ? n.stripTrailingZeros() : part);
      String escaped = text.replace("\\", "\\\\").replace("|", "\\|");
      name = name == null ? escaped : name + "|" + escaped;
    }
    return writer.value(name).build();
  }

  /** What {@link Value#encode} gives, without decoding what is only copied. */
  private Row value(RowReader reader, ColumnType held) {
    if (reader.nextIsNull()) {
      reader.skip();
      writer.fields(Value.NAME_OF_NULL);
    } else {
      copyAsText(reader, held);
    }
    writer.value(reader.field());
    if (reader.nextIsNull()) {
      reader.copyTo(writer);
    } else {
      writer.value(reader.field());
    }
    return writer.build();
  }

  private void copyAsText(RowReader reader, ColumnType type) {
    if (type.kind() == ColumnType.Kind.STRING) {
      reader.copyTo(writer);
    } else {
      writer.value(ValueText.of(requireNonNull(reader.value(type))));
    }
  }
}
