package io.catchment.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Sql;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.ColumnType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;

/** Reads the SQL of a pipeline over its tables. */
public final class SqlReader {
  private static final SqlParser.Config PARSER =
      SqlParser.config()
          .withParserFactory(SqlBabelParserImpl.FACTORY)
          .withConformance(Validator.CONFORMANCE)
          .withQuoting(Quoting.DOUBLE_QUOTE)
          .withUnquotedCasing(Casing.UNCHANGED)
          .withCaseSensitive(false);

  private final List<Table> tables;
  private final Catalog catalog;
  private final Set<String> declared = new HashSet<>();

  public SqlReader(List<Table> tables) {
    this.tables = tables;
    this.catalog = new Catalog(tables);
    for (Table table : tables) {
      declared.add(Names.fold(table.name()));
      table.columns().forEach(column -> declared.add(Names.fold(column.name())));
    }
  }

  /** A view's query. */
  public Query query(Sql sql) {
    return read(
        sql,
        parser -> {
          SqlNode node = parser.parseStmt();
          Constructs.check(node, sql);
          List<SqlNode> written = List.copyOf(Constructs.selectList(node));
          Query query = translate(node, sql);
          return new Query(
              query.mentions(),
              query.conditions(),
              query.outputs(),
              OutputNames.of(written, query, sql));
        });
  }

  /** An expression over the {@link Table#readable} columns of one table. */
  public Expr expression(Sql sql, Table table) {
    return read(
        sql,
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

  private <T> T read(Sql sql, Reading<T> reading) {
    try {
      return reading.from(SqlParser.create(SqlText.quoteNames(sql, declared), PARSER));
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
    SqlErrors errors = new SqlErrors(sql, node, tables);
    try {
      return Flattener.flatten(validator.toRelational(node), tables);
    } catch (CalciteException e) {
      throw errors.invalid(e);
    }
  }
}
