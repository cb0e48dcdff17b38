package io.catchment.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Sql;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.pipeline.View;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;

/**
 * Reads the SQL of a pipeline over its tables and views. Where a table and a view have one name,
 * that means the table.
 */
public final class SqlReader {
  private static final SqlParser.Config PARSER =
      SqlParser.config()
          .withParserFactory(SqlBabelParserImpl.FACTORY)
          .withConformance(Validator.CONFORMANCE)
          .withQuoting(Quoting.DOUBLE_QUOTE)
          .withUnquotedCasing(Casing.UNCHANGED)
          .withCaseSensitive(false);

  private final Map<String, Relation> relations = new HashMap<>();
  private final Map<String, View> views = new HashMap<>();
  private final List<String> names = new ArrayList<>();
  private final List<String> reading = new ArrayList<>();
  private final Catalog catalog;
  private final Set<String> declared = new HashSet<>();

  public SqlReader(List<Table> tables, List<View> views) {
    for (Table table : tables) {
      names.add(table.name());
      relations.put(table.name(), new Relation.Stored(table));
      table.columns().forEach(column -> declared.add(Names.fold(column.name())));
    }
    for (View view : views) {
      if (Names.find(view.name(), names).isEmpty()) {
        names.add(view.name());
        this.views.put(view.name(), view);
      }
    }
    names.forEach(name -> declared.add(Names.fold(name)));
    this.catalog = new Catalog(names, this::relation);
  }

  /** A view's query. */
  public Query query(View view) {
    return view.equals(views.get(view.name()))
        ? relation(view.name()).parts().get(0)
        : query(view.sql());
  }

  private Relation relation(String name) {
    if (!relations.containsKey(name)) {
      View view = requireNonNull(views.get(name));
      if (reading.contains(name)) {
        throw view.place()
            .mistake(
                "it reads itself: "
                    + String.join(" reads ", reading.subList(reading.indexOf(name), reading.size()))
                    + " reads "
                    + name
                    + ". Break the cycle.");
      }
      reading.add(name);
      relations.put(name, new Relation.OfView(name, query(view.sql())));
      reading.remove(name);
    }
    return relations.get(name);
  }

  private Query query(Sql sql) {
    Set<String> words = new HashSet<>(declared);
    views.values().forEach(view -> words.addAll(SqlText.aliases(view.sql().text())));
    return read(
        sql,
        words,
        parser -> {
          SqlNode node = parser.parseStmt();
          Constructs.check(node, sql);
          List<SqlNode> written = Constructs.selectList(node);
          Query query = translate(node, sql);
          return new Query(
              query.mentions(),
              query.conditions(),
              query.outputs(),
              OutputNames.of(written, query.names(), sql));
        });
  }

  /** An expression over the {@link Table#readable} columns of one table. */
  public Expr expression(Sql sql, Table table) {
    return read(
        sql,
        declared,
        parser -> {
          SqlNode expression = parser.parseExpression();
          Constructs.checkExpression(expression, sql);
          SqlSelect select = (SqlSelect) SqlParser.create("SELECT 1", PARSER).parseQuery();
          select.setSelectList(SqlNodeList.of(expression));
          select.setFrom(new SqlIdentifier(table.name(), SqlParserPos.ZERO));
          return translate(select, sql).outputs().get(0);
        });
  }

  /** An expression that must be true or false. */
  public Expr condition(Sql sql, Table table) {
    Expr condition = expression(sql, table);
    if (!condition.type().equals(ColumnType.BOOLEAN)) {
      throw sql.place()
          .mistake(
              "\""
                  + sql.text()
                  + "\" is "
                  + condition.type()
                  + ". Write a condition, such as x = 1.");
    }
    return condition;
  }

  private interface Reading<T> {
    T from(SqlParser parser) throws SqlParseException;
  }

  private <T> T read(Sql sql, Set<String> words, Reading<T> reader) {
    try {
      return reader.from(SqlParser.create(SqlText.quoteNames(sql, words), PARSER));
    } catch (SqlParseException e) {
      throw e.getCause() instanceof StackOverflowError ? tooDeep(sql) : SqlErrors.syntax(e, sql);
    } catch (Unsupported e) {
      throw sql.place().mistake(requireNonNull(e.getMessage()));
    } catch (BadValue e) {
      throw sql.place().mistake("a constant expression fails: " + e.reason() + ".");
    } catch (StackOverflowError e) {
      throw tooDeep(sql);
    }
  }

  private static Mistake tooDeep(Sql sql) {
    return sql.place().mistake("the SQL chains too many operators. Simplify it.");
  }

  private Query translate(SqlNode node, Sql sql) {
    Validator validator = new Validator(catalog);
    SqlErrors errors = new SqlErrors(sql, node, names, this::relation);
    RelNode algebra;
    List<String> columns;
    try {
      SqlNode validated = validator.validate(node);
      columns = validator.getValidatedNodeType(validated).getFieldNames();
      algebra = new Converter(validator, catalog).convert(validated);
    } catch (RuntimeException | AssertionError e) {
      throw errors.explain(e);
    }
    return new Translator(this::relation).translate(algebra).named(columns);
  }
}
