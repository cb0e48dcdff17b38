package io.catchment.state.akdb;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Feature.Coherence;
import io.catchment.schemas.pipeline.Feature.Holder;
import io.catchment.schemas.pipeline.Feature.OnConflict;
import io.catchment.schemas.pipeline.Feature.Paradigm;
import io.catchment.schemas.pipeline.Feature.Role;
import io.catchment.schemas.pipeline.Place;
import io.catchment.schemas.pipeline.Sql;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.FeaturePlan.HolderPlan;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A feature whose values are whole numbers, which each holder writes at a scale of its own. */
record Settings(
    Coherence coherence,
    Paradigm paradigm,
    OnConflict onConflict,
    Compare compare,
    int tolerance,
    boolean publishEntities,
    List<Party> holders) {
  private static final ColumnType COMMON = ColumnType.decimal(12, 2);
  private static final Place PLACE = new Place("test", 1, "");

  enum Compare {
    NONE,
    PARITY,
    /** NULL for the multiples of three. */
    REMAINDER_OF_THREE;

    Integer of(int value) {
      return switch (this) {
        case NONE -> null;
        case PARITY -> Math.floorMod(value, 2);
        case REMAINDER_OF_THREE -> value % 3 == 0 ? null : Math.floorMod(value, 3);
      };
    }
  }

  record Party(String name, Role role, int scale, boolean required, long settle) {
    boolean supplies() {
      return role == Role.SUPPLIER;
    }

    String text(Integer value) {
      return value == null ? null : BigDecimal.valueOf(value).setScale(scale).toPlainString();
    }
  }

  FeaturePlan plan() {
    List<HolderPlan> plans = holders.stream().map(Settings::plan).toList();
    var feature =
        new Feature(
            "f",
            coherence,
            paradigm,
            onConflict,
            null,
            BigDecimal.valueOf(tolerance),
            new Feature.Decisions("links", List.of()),
            new Feature.Decisions("accepted", List.of()),
            publishEntities,
            plans.stream().map(HolderPlan::holder).toList(),
            PLACE);
    return new FeaturePlan(feature, plans, COMMON, null, null);
  }

  private static HolderPlan plan(Party party) {
    ColumnType text = ColumnType.STRING;
    List<Column> columns =
        Stream.of(
                text,
                ColumnType.decimal(12, party.scale()),
                COMMON,
                ColumnType.INT,
                text,
                text,
                text)
            .map(type -> new Column("column", type))
            .toList();
    List<Expr> outputs =
        IntStream.range(0, columns.size())
            .<Expr>mapToObj(i -> new Expr.Ref(i, columns.get(i).type()))
            .toList();
    var sql = new Sql("column", PLACE);
    return new HolderPlan(
        new Holder(
            party.name(),
            party.role(),
            "table",
            null,
            List.of(sql),
            sql,
            party.required(),
            Duration.ofMillis(party.settle()),
            PLACE),
        new Step.Compute(new Step.Scan("table", columns), List.of(), outputs, columns),
        List.of(new Column("id", text)));
  }
}
