package io.catchment.state.akdb;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Feature.Coherence;
import io.catchment.schemas.pipeline.Feature.Holder;
import io.catchment.schemas.pipeline.Feature.OnConflict;
import io.catchment.schemas.pipeline.Feature.Paradigm;
import io.catchment.schemas.pipeline.Feature.Required;
import io.catchment.schemas.pipeline.Feature.Role;
import io.catchment.schemas.pipeline.FilePlace;
import io.catchment.schemas.pipeline.Sql;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.FeaturePlan.HolderPlan;
import io.catchment.schemas.plan.FeaturePlan.ValuePlan;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A feature whose values are whole numbers. Each holder writes the first at a scale of its own, and
 * {@code compare} is for that one. Any further columns are plain.
 *
 * @param columns null for a feature of one value
 */
record Settings(
    Coherence coherence,
    Paradigm paradigm,
    OnConflict onConflict,
    Compare compare,
    int tolerance,
    boolean publishEntities,
    List<Party> holders,
    List<String> columns) {
  private static final ColumnType COMMON = ColumnType.decimal(12, 2);
  private static final FilePlace PLACE = new FilePlace("test", 1, "");

  Settings(
      Coherence coherence,
      Paradigm paradigm,
      OnConflict onConflict,
      Compare compare,
      int tolerance,
      boolean publishEntities,
      List<Party> holders) {
    this(coherence, paradigm, onConflict, compare, tolerance, publishEntities, holders, null);
  }

  enum Compare {
    NONE,
    PARITY,
    /** NULL for the multiples of three, and takes NULL for 1. */
    REMAINDER_OF_THREE;

    Integer of(Integer value) {
      if (value == null) {
        return this == REMAINDER_OF_THREE ? 1 : null;
      }
      return switch (this) {
        case NONE -> null;
        case PARITY -> Math.floorMod(value, 2);
        case REMAINDER_OF_THREE -> value % 3 == 0 ? null : Math.floorMod(value, 3);
      };
    }
  }

  /** It does not have the column {@code lacks}, if there is such a column. */
  record Party(String name, Role role, int scale, Required required, long settle, int lacks) {
    Party(String name, Role role, int scale, boolean required, long settle) {
      this(name, role, scale, required ? Required.TRUE : Required.FALSE, settle, -1);
    }

    boolean supplies() {
      return role == Role.SUPPLIER;
    }

    String text(int column, Integer value) {
      return value == null
          ? null
          : BigDecimal.valueOf(value).setScale(column == 0 ? scale : 0).toPlainString();
    }
  }

  int width() {
    return columns == null ? 1 : columns.size();
  }

  FeaturePlan plan() {
    List<HolderPlan> plans = holders.stream().map(this::plan).toList();
    var feature =
        new Feature(
            "f",
            columns == null ? null : new Feature.ColumnChoice(columns, PLACE),
            coherence,
            paradigm,
            onConflict,
            null,
            BigDecimal.valueOf(tolerance),
            new Feature.Decisions("links", PLACE),
            new Feature.Decisions("accepted", PLACE),
            publishEntities,
            plans.stream().map(HolderPlan::holder).toList(),
            PLACE);
    List<ValuePlan> values =
        IntStream.range(0, width())
            .mapToObj(
                i ->
                    new ValuePlan(
                        columns == null ? null : columns.get(i),
                        i == 0 ? COMMON : ColumnType.INT,
                        i > 0))
            .toList();
    return new FeaturePlan(feature, plans, values, null, null, List.of());
  }

  /** What the holder's plan gives. */
  Row row(Fact.Copy copy) {
    RowWriter row = new RowWriter().value(copy.name());
    for (int column = 0; column < width(); column++) {
      Integer value = column == copy.holder().lacks() ? null : copy.values().get(column);
      if (column > 0) {
        row.value(value);
      } else {
        for (int scale : List.of(copy.holder().scale(), COMMON.scale())) {
          row.value(value == null ? null : BigDecimal.valueOf(value).setScale(scale));
        }
        row.value(compare.of(value));
      }
    }
    return row.value(copy.source()).value(origin(copy.source())).value(copy.id()).build();
  }

  static String origin(String source) {
    return source.equals("source") ? "origin" : "input/" + source;
  }

  private HolderPlan plan(Party party) {
    ColumnType text = ColumnType.STRING;
    List<ColumnType> types = new ArrayList<>(List.of(text));
    List<Integer> fields = new ArrayList<>();
    for (int column = 0; column < width(); column++) {
      fields.add(column == party.lacks() ? HolderPlan.LACKING : types.size());
      if (column == 0) {
        types.addAll(List.of(ColumnType.decimal(12, party.scale()), COMMON));
      }
      types.add(ColumnType.INT);
    }
    types.addAll(List.of(text, text, text));
    List<Column> all = types.stream().map(type -> new Column("column", type)).toList();
    var sql = new Sql("column", PLACE);
    return new HolderPlan(
        new Holder(
            party.name(),
            party.role(),
            "table",
            null,
            List.of(sql),
            sql,
            Map.of(),
            party.required(),
            Duration.ofMillis(party.settle()),
            PLACE),
        new Step.Compute(new Step.Scan("table", all), List.of(), Expr.Ref.to(all, 0), all),
        fields,
        List.of(new Column("id", text)),
        Expr.Literal.TRUE,
        true,
        List.of("table"));
  }
}
