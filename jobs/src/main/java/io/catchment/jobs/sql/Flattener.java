package io.catchment.jobs.sql;

import static java.util.Locale.ROOT;

import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;

/** Merges a tree of scans, filters, projections and inner joins into one {@link Query}. */
final class Flattener {
  private static final int MAX_MENTIONS = 64;

  private final List<Table> tables;
  private final List<Query.Mention> mentions = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();

  private Flattener(List<Table> tables) {
    this.tables = tables;
  }

  static Query flatten(RelRoot root, List<Table> tables) {
    Flattener flattener = new Flattener(tables);
    List<Expr> outputs = flattener.fields(root.project());
    return new Query(
        List.copyOf(flattener.mentions),
        List.copyOf(flattener.conditions),
        outputs,
        List.copyOf(root.validatedRowType.getFieldNames()));
  }

  /** The node's fields as expressions over the wide row. */
  private List<Expr> fields(RelNode node) {
    if (node instanceof TableScan scan) {
      return mention(scan);
    }
    List<Expr> input = new ArrayList<>();
    node.getInputs().forEach(child -> input.addAll(fields(child)));
    Expressions expressions = new Expressions(node.getCluster().getRexBuilder(), input);
    if (node instanceof Project project) {
      return project.getProjects().stream().map(expressions::translate).toList();
    } else if (node instanceof Filter filter) {
      require(expressions.translate(filter.getCondition()));
    } else if (node instanceof Join join && join.getJoinType() == JoinRelType.INNER) {
      require(expressions.translate(join.getCondition()));
    } else {
      throw new Unsupported(node.getRelTypeName().replace("Logical", "").toUpperCase(ROOT));
    }
    return input;
  }

  private List<Expr> mention(TableScan scan) {
    if (mentions.size() == MAX_MENTIONS) {
      throw new Unsupported("A join of more than " + MAX_MENTIONS + " tables", "Split the view.");
    }
    String name = scan.getTable().getQualifiedName().get(0);
    Table table = tables.stream().filter(t -> t.name().equals(name)).findFirst().orElseThrow();
    String written = scan.getHints().get(0).hintName;
    String base = Names.find(written, List.of(name)).orElse(written);
    String alias = base;
    List<String> taken = mentions.stream().map(Query.Mention::alias).toList();
    for (int use = 2; Names.find(alias, taken).isPresent(); use++) {
      alias = base + "#" + use;
    }
    Query.Mention mention =
        new Query.Mention(
            alias, table, mentions.isEmpty() ? 0 : mentions.get(mentions.size() - 1).end());
    mentions.add(mention);
    return table.readable().stream().<Expr>map(mention::column).toList();
  }

  private void require(Expr condition) {
    conditions.addAll(Conditions.conjuncts(condition));
  }
}
