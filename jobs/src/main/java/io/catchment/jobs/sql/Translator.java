package io.catchment.jobs.sql;

import static java.util.Locale.ROOT;

import io.catchment.jobs.expr.Casts;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowList;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;

/**
 * Turns Calcite's algebra into a {@link Query}, merging scans, filters, projections and inner joins
 * wherever they meet.
 */
final class Translator {
  private static final int MAX_MENTIONS = 64;

  private final Function<String, Relation> relations;
  private final List<String> aliases = new ArrayList<>();
  private final Deque<List<ColumnType>> parameters = new ArrayDeque<>(List.of(List.of()));
  private int mentions;

  /** Takes the table or view of each name. */
  Translator(Function<String, Relation> relations) {
    this.relations = relations;
  }

  Query translate(RelNode node) {
    if (node instanceof TableScan scan) {
      return mention(scan);
    } else if (node instanceof Values values) {
      return values(values);
    } else if (node instanceof Project project) {
      return scope(project, translate(project.getInput()))
          .select(project.getProjects())
          .named(project.getRowType().getFieldNames());
    } else if (node instanceof Filter filter) {
      return scope(filter, translate(filter.getInput())).where(filter.getCondition());
    } else if (node instanceof Join join) {
      return join(join);
    } else if (node instanceof Aggregate aggregate) {
      return Aggregation.of(aggregate, translate(aggregate.getInput()));
    } else if (node instanceof SetOp operation) {
      return SetOperations.of(
          operation, operation.getInputs().stream().map(this::translate).toList());
    }
    throw new Unsupported(node.getRelTypeName().replace("Logical", "").toUpperCase(ROOT));
  }

  /** A subquery that is given these arguments. */
  Query translate(RelNode subquery, List<Expr> arguments) {
    parameters.push(arguments.stream().map(Expr::type).toList());
    Query query = translate(subquery);
    parameters.pop();
    return query;
  }

  /** For the query that is being translated. */
  Expressions expressions(RexBuilder builder, List<Expr> input) {
    return new Expressions(builder, input, parameters.getFirst());
  }

  private Scope scope(RelNode node, Query input) {
    return new Scope(this, node.getCluster().getRexBuilder(), input);
  }

  private Query mention(TableScan scan) {
    String name = scan.getTable().getQualifiedName().get(0);
    String written = scan.getHints().get(0).hintName;
    String base = Names.find(written, List.of(name)).orElse(written);
    String alias = base;
    for (int use = 2; Names.find(alias, aliases).isPresent(); use++) {
      alias = base + "#" + use;
    }
    aliases.add(alias);
    QueryBuilder builder = new QueryBuilder();
    Query query = builder.build(builder.add(alias, relations.apply(name)));
    mentions += query.tables().size();
    if (mentions > MAX_MENTIONS) {
      throw new Unsupported(
          "A query that mentions more than " + MAX_MENTIONS + " tables", "Split the view.");
    }
    return query;
  }

  private Query values(Values values) {
    Expressions constants = expressions(values.getCluster().getRexBuilder(), List.of());
    List<Column> columns =
        values.getRowType().getFieldList().stream()
            .map(field -> new Column(field.getName(), SqlTypes.fromCalcite(field.getType())))
            .toList();
    List<Row> rows = new ArrayList<>();
    for (List<RexLiteral> tuple : values.getTuples()) {
      RowWriter row = new RowWriter();
      for (int i = 0; i < columns.size(); i++) {
        row.fields(
            ((Expr.Literal) Casts.to(columns.get(i).type(), constants.translate(tuple.get(i))))
                .encoded());
      }
      rows.add(row.build());
    }
    return constant(rows, columns);
  }

  static Query constant(List<Row> rows, List<Column> columns) {
    return QueryBuilder.of(
        new Relation.Planned(new Step.Constant("VALUES", RowList.of(rows), columns)));
  }

  private Query join(Join join) {
    Query left = translate(join.getLeft());
    Query right = translate(join.getRight());
    if (join.getJoinType() == JoinRelType.INNER) {
      QueryBuilder both = new QueryBuilder();
      List<Expr> fields = new ArrayList<>(both.merge(left));
      fields.addAll(both.merge(right));
      return scope(join, both.build(fields)).where(join.getCondition());
    }
    return new OuterJoin(join, scope(join, left), scope(join, right)).translate(this);
  }
}
