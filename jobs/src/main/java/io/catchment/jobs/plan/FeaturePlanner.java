package io.catchment.jobs.plan;

import io.catchment.jobs.expr.Casts;
import io.catchment.jobs.sql.Conditions;
import io.catchment.jobs.sql.Query;
import io.catchment.jobs.sql.SqlReader;
import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Feature.Holder;
import io.catchment.schemas.pipeline.Pipeline;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.FeaturePlan.HolderPlan;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Plans one feature. */
final class FeaturePlanner {
  private final Pipeline pipeline;
  private final SqlReader sql;
  private final Scans scans;

  private final Promises promises;

  FeaturePlanner(Pipeline pipeline, SqlReader sql, Promises promises, Scans scans) {
    this.promises = promises;
    this.pipeline = pipeline;
    this.sql = sql;
    this.scans = scans;
  }

  FeaturePlan plan(Feature feature) {
    Holder first = feature.holders().get(0);
    List<Expr> values =
        feature.holders().stream()
            .map(h -> sql.expression(h.value(), pipeline.table(h.table())))
            .toList();
    ColumnType common = values.get(0).type();
    for (int i = 1; i < values.size(); i++) {
      Holder holder = feature.holders().get(i);
      ColumnType type = values.get(i).type();
      common =
          Casts.commonType(common, type)
              .orElseThrow(
                  () ->
                      holder
                          .value()
                          .place()
                          .mistake(
                              "its value is %s, which cannot be compared with the %s of \"%s\". Cast one of them."
                                  .formatted(type, values.get(0).type(), first.name())));
      if (holder.entity().size() != first.entity().size()) {
        throw holder
            .place()
            .mistake(
                "its entity has %d parts and that of \"%s\" has %d, so they would never meet. Give both the same parts."
                    .formatted(holder.entity().size(), first.name(), first.entity().size()));
      }
    }
    List<HolderPlan> holders = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      Holder holder = feature.holders().get(i);
      holders.add(holder(holder, values.get(i), common));
      scans.need(holder.table(), needs(holder));
    }
    return new FeaturePlan(feature, holders, common);
  }

  /** Over one field: not TRUE for a source none of whose rows can belong to the holder. */
  private Expr needs(Holder holder) {
    Table table = pipeline.table(holder.table());
    Query.Mention mention = new Query.Mention(holder.name(), table, 0);
    Query query = new Query(List.of(mention), where(holder), List.of(), List.of());
    return new Constraints(promises.bind(query), scans, holder.place()).hasLevel(mention);
  }

  private HolderPlan holder(Holder holder, Expr value, ColumnType common) {
    Table table = pipeline.table(holder.table());
    Step scan = Scans.whole(table);
    List<Expr> outputs = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    BiConsumer<String, Expr> give =
        (name, expr) -> {
          outputs.add(scans.read(table, expr));
          columns.add(new Column(name, expr.type()));
        };
    holder.entity().forEach(part -> give.accept("entity", sql.expression(part, table)));
    give.accept("value", value);
    give.accept("common", Casts.to(common, value));
    Stream.concat(Stream.of(table.source(), Table.ORIGIN), table.keyColumns().stream())
        .forEach(
            column ->
                give.accept(
                    column.name(), new Expr.Ref(scan.columns().indexOf(column), column.type())));
    List<Expr> conditions =
        where(holder).stream().map(condition -> scans.read(table, condition)).toList();
    return new HolderPlan(
        holder, new Step.Compute(scan, conditions, outputs, columns), table.keyColumns());
  }

  private List<Expr> where(Holder holder) {
    if (holder.where() == null) {
      return List.of();
    }
    return Conditions.conjuncts(sql.condition(holder.where(), pipeline.table(holder.table())));
  }
}
