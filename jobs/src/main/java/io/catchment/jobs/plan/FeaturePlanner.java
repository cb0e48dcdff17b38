package io.catchment.jobs.plan;

import io.catchment.jobs.expr.Casts;
import io.catchment.jobs.expr.Conditions;
import io.catchment.jobs.sql.Query;
import io.catchment.jobs.sql.SqlReader;
import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Feature.Decisions;
import io.catchment.schemas.pipeline.Feature.Holder;
import io.catchment.schemas.pipeline.Pipeline;
import io.catchment.schemas.pipeline.Sql;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.plan.FeaturePlan.HolderPlan;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Plans one feature. */
final class FeaturePlanner {
  private final Pipeline pipeline;
  private final SqlReader sql;
  private final Promises promises;
  private final Scans scans;

  FeaturePlanner(Pipeline pipeline, SqlReader sql, Promises promises, Scans scans) {
    this.pipeline = pipeline;
    this.sql = sql;
    this.promises = promises;
    this.scans = scans;
  }

  FeaturePlan plan(Feature feature) {
    List<Expr> values =
        feature.holders().stream()
            .map(h -> sql.expression(h.value(), pipeline.table(h.table())))
            .toList();
    ColumnType common = commonType(feature.holders(), values);
    if (feature.tolerance().signum() != 0 && !common.isNumber()) {
      throw feature
          .place()
          .mistake(
              "\"tolerance\" is for numbers, and the values are %s. Remove it, or cast the values."
                  .formatted(common));
    }
    if (feature.links() == null) {
      checkEntitiesCanMeet(feature.holders());
    }
    Expr compare = compare(feature.compare(), common);
    List<HolderPlan> holders = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      holders.add(holder(feature.holders().get(i), values.get(i), common, compare));
    }
    return new FeaturePlan(
        feature,
        holders,
        common,
        decisions(feature.links(), Decisions.LINK_COLUMNS),
        decisions(feature.accepted(), Decisions.ACCEPTED_COLUMNS));
  }

  private static ColumnType commonType(List<Holder> holders, List<Expr> values) {
    ColumnType first = values.get(0).type();
    ColumnType common = first;
    for (int i = 1; i < values.size(); i++) {
      ColumnType type = values.get(i).type();
      Optional<ColumnType> wider = Casts.commonType(common, type);
      if (wider.isEmpty()) {
        throw holders
            .get(i)
            .value()
            .place()
            .mistake(
                "its value is %s, which cannot be compared with the %s of \"%s\". Cast one of them."
                    .formatted(type, first, holders.get(0).name()));
      }
      common = wider.get();
    }
    return common;
  }

  private static void checkEntitiesCanMeet(List<Holder> holders) {
    Holder first = holders.get(0);
    for (Holder holder : holders) {
      if (holder.entity().size() != first.entity().size()) {
        throw holder
            .place()
            .mistake(
                "its entity has %d parts and that of \"%s\" has %d, so they would never meet. Give both the same parts, or join them with \"links\"."
                    .formatted(holder.entity().size(), first.name(), first.entity().size()));
      }
    }
  }

  /** Over one field, the value in the common type. NULL if the feature has no such expression. */
  private static Expr compare(@Nullable Sql compare, ColumnType common) {
    if (compare == null) {
      return Expr.Literal.of(null, common);
    }
    Table scope = Feature.scopeOfCompare(common, compare.place());
    Expr expr = new SqlReader(List.of(scope), List.of()).expression(compare, scope);
    if (expr.refs().isEmpty()) {
      throw compare
          .place()
          .mistake(
              "\"compare\" does not depend on the value, so all values would be equal. Write an expression such as lower(value).");
    }
    return expr;
  }

  private HolderPlan holder(Holder holder, Expr value, ColumnType common, Expr compare) {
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
    Expr inCommon = Casts.to(common, value);
    give.accept("value", value);
    give.accept("common", inCommon);
    give.accept("compared", compare.substitute(ref -> inCommon));
    for (Column column : List.of(table.source(), Table.ORIGIN)) {
      // No input names the source and origin of a static table's rows, so the table does.
      give.accept(
          column.name(),
          table.isStatic() ? Expr.Literal.of(table.name(), ColumnType.STRING) : ref(scan, column));
    }
    table.keyColumns().forEach(column -> give.accept(column.name(), ref(scan, column)));
    List<Expr> where =
        holder.where() == null
            ? List.of()
            : Conditions.conjuncts(sql.condition(holder.where(), table));
    if (!table.isStatic()) {
      scans.need(table.name(), needs(holder, table, where));
    }
    List<Expr> conditions = where.stream().map(condition -> scans.read(table, condition)).toList();
    return new HolderPlan(
        holder, new Step.Compute(scan, conditions, outputs, columns), table.keyColumns());
  }

  /** Over one field: not TRUE for a source none of whose rows can belong to the holder. */
  private Expr needs(Holder holder, Table table, List<Expr> where) {
    Query.Mention mention = new Query.Mention(holder.name(), table, 0);
    Query query = new Query(List.of(mention), where, List.of(), List.of());
    return new Constraints(promises.bind(query), scans, holder.place()).hasLevel(mention);
  }

  private Step.@Nullable Compute decisions(@Nullable Decisions decisions, List<String> names) {
    if (decisions == null) {
      return null;
    }
    Table table = pipeline.table(decisions.table());
    Step scan = Scans.whole(table);
    if (!table.isStatic()) {
      scans.need(table.name(), Expr.Literal.TRUE);
    }
    return new Step.Compute(
        scan,
        List.of(),
        decisions.columns().stream()
            .map(column -> Casts.to(ColumnType.STRING, ref(scan, column)))
            .toList(),
        names.stream().map(name -> new Column(name, ColumnType.STRING)).toList());
  }

  private static Expr ref(Step scan, Column column) {
    return new Expr.Ref(scan.columns().indexOf(column), column.type());
  }
}
