package io.catchment.state.akdb;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.FeaturePlan.HolderPlan;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ValueText;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows that a holder's plan gives into deltas for {@link Akdb}. A delta has the holder's
 * position as its side, the entity's name as its key, and as its row the {@link Value} or NULL, and
 * then the row's source, origin and key.
 */
public final class HolderRows {
  private final int holder;
  private final List<Column> entityParts;
  private final ColumnType valueType;
  private final ColumnType sourceType;
  private final RowWriter writer = new RowWriter();

  public HolderRows(FeaturePlan feature, int holder) {
    HolderPlan plan = feature.holders().get(holder);
    List<Column> columns = plan.rows().columns();
    int parts = plan.holder().entity().size();
    this.holder = holder;
    this.entityParts = columns.subList(0, parts);
    this.valueType = columns.get(parts).type();
    this.sourceType = columns.get(parts + 3).type();
  }

  /** Null if the row represents no entity. */
  public @Nullable Delta delta(Row row, long weight) {
    RowReader reader = row.reader();
    Row entity = entity(reader);
    if (entity == null) {
      return null;
    }
    if (reader.nextIsNull()) {
      reader.skip().skip().skip();
      writer.nothing();
    } else {
      writer.value(value(reader));
    }
    copyAsText(reader, sourceType);
    return new Delta(holder, entity, writer.fields(reader.rest()).build(), weight);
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
  private Row value(RowReader reader) {
    copyAsText(reader, valueType);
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
