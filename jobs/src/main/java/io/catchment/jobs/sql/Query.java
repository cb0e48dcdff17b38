package io.catchment.jobs.sql;

import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.types.Column;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A select-project-join query. Its expressions read one wide row: the {@link Table#readable}
 * columns of each mention in turn.
 *
 * @param conditions the conjuncts of all its WHERE and ON clauses
 */
public record Query(
    List<Mention> mentions, List<Expr> conditions, List<Expr> outputs, List<String> names) {

  /** One use of a table, static or not, whose columns start at {@code offset} in the wide row. */
  public record Mention(String alias, Table table, int offset) {
    public int end() {
      return offset + table.readable().size();
    }

    public Expr.Ref column(Column column) {
      return new Expr.Ref(offset + table.readable().indexOf(column), column.type());
    }

    public Expr.Ref source() {
      return column(table.source());
    }
  }

  /** The mentions in the sense of levels: those of tables that can change. */
  public List<Mention> changing() {
    return mentions.stream().filter(mention -> !mention.table().isStatic()).toList();
  }

  public int width() {
    return mentions.get(mentions.size() - 1).end();
  }

  /** The mention that has this field of the wide row. */
  public Mention owner(int field) {
    return mentions.stream().filter(mention -> field < mention.end()).findFirst().orElseThrow();
  }

  public Column column(int field) {
    Mention owner = owner(field);
    return owner.table().readable().get(field - owner.offset());
  }

  public List<Column> columns() {
    return IntStream.range(0, names.size())
        .mapToObj(i -> new Column(names.get(i), outputs.get(i).type()))
        .toList();
  }
}
