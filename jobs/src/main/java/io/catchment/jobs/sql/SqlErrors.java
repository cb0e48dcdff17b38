package io.catchment.jobs.sql;

import static java.util.Locale.ROOT;
import static java.util.Objects.requireNonNullElse;

import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Place;
import io.catchment.schemas.pipeline.Sql;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Words Calcite's complaints about one query for the person who wrote it. */
final class SqlErrors {
  private static final Pattern NO_COLUMN =
      Pattern.compile("Column '(.*?)' not found in (?:any table|table '(.*?)').*");
  private static final Pattern NO_TABLE = Pattern.compile("(Object|Table) '(.*?)' not found.*");
  private static final Pattern NO_FUNCTION =
      Pattern.compile("No match found for function signature (\\w+)(.*)");
  private static final Pattern UNEXPECTED =
      Pattern.compile("(?:Encountered|near the keyword) [\"'](.*?)[\"'] at line");

  private final Sql sql;
  private final List<String> names;
  private final Function<String, Relation> relations;

  /** The table or view behind each alias. */
  private final Map<String, String> mentioned = new LinkedHashMap<>();

  /** Takes the query as parsed, since validation rewrites it, and the tables and views. */
  SqlErrors(Sql sql, SqlNode query, List<String> names, Function<String, Relation> relations) {
    this.sql = sql;
    this.names = names;
    this.relations = relations;
    collectMentions(query);
  }

  static Place place(Sql sql, int line) {
    return sql.place().linesLater(Math.max(0, line - 1));
  }

  static Mistake syntax(SqlParseException e, Sql sql) {
    String message = requireNonNullElse(e.getMessage(), "").lines().findFirst().orElse("");
    Matcher unexpected = UNEXPECTED.matcher(message);
    String problem = message;
    if (unexpected.find()) {
      problem =
          unexpected.group(1).endsWith("<EOF>")
              ? "it ends too early."
              : "it cannot go on with "
                  + unexpected.group(1).replace("\\\"", "").replace("\\'", "'")
                  + ". Check the commas, quotes and keywords there.";
    }
    return place(sql, e.getPos() == null ? 1 : e.getPos().getLineNum())
        .mistake("the SQL is not valid: " + problem);
  }

  /** Calcite wraps what is thrown while it works, ours too. */
  RuntimeException explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CalciteException complaint) {
        return invalid(complaint);
      } else if (cause instanceof Mistake
          || cause instanceof Unsupported
          || cause instanceof BadValue) {
        return (RuntimeException) cause;
      }
    }
    return new Unsupported(
        "This form of query (" + String.valueOf(failure).lines().findFirst().orElse("") + ")");
  }

  private Mistake invalid(CalciteException e) {
    Throwable cause = requireNonNullElse(e.getCause(), e);
    String message = requireNonNullElse(cause.getMessage(), "").replaceAll("\\s+", " ");
    return place(sql, e instanceof CalciteContextException at ? at.getPosLine() : 1)
        .mistake(reword(message));
  }

  private String reword(String message) {
    Matcher column = NO_COLUMN.matcher(message);
    if (column.matches()) {
      return noColumn(column.group(1), column.group(2));
    }
    Matcher table = NO_TABLE.matcher(message);
    if (table.matches()) {
      String name = table.group(2);
      return table.group(1).equals("Object")
          ? "there is no table \"" + name + "\". " + Names.suggest(name, names)
          : "nothing in FROM is called \""
              + name
              + "\". "
              + Names.suggest(name, mentioned.keySet());
    }
    Matcher function = NO_FUNCTION.matcher(message);
    if (function.matches()) {
      String name = function.group(1).toUpperCase(ROOT);
      return "there is no function "
          + name
          + function.group(2)
          + ". "
          + Names.suggest(name, Functions.names());
    }
    if (message.endsWith("is not being grouped")) {
      return message + ". Add it to GROUP BY, or put it in an aggregate.";
    }
    return message + (message.endsWith("ambiguous") ? ". Put its table's alias before it." : ".");
  }

  private String noColumn(String name, @Nullable String alias) {
    List<String> searched =
        alias == null
            ? mentioned.values().stream().distinct().toList()
            : Names.find(alias, mentioned.keySet()).map(mentioned::get).stream().toList();
    List<String> valid =
        searched.stream()
            .flatMap(table -> relations.apply(table).columns().stream())
            .map(Column::name)
            .distinct()
            .toList();
    String where = searched.size() == 1 ? "table \"" + searched.get(0) + "\" has" : "there is";
    return where
        + " no column \""
        + name
        + "\""
        + (valid.isEmpty() ? " in " + alias + "." : ". " + Names.suggest(name, valid));
  }

  private void collectMentions(@Nullable SqlNode node) {
    if (node instanceof SqlSelect select) {
      collectFrom(select.getFrom());
    }
    if (node instanceof SqlCall call) {
      call.getOperandList().forEach(this::collectMentions);
    } else if (node instanceof SqlNodeList list) {
      list.forEach(this::collectMentions);
    }
  }

  private void collectFrom(@Nullable SqlNode from) {
    if (from instanceof SqlJoin join) {
      collectFrom(join.getLeft());
      collectFrom(join.getRight());
    } else if (from != null && SqlUtil.stripAs(from) instanceof SqlIdentifier id) {
      Names.find(id.toString(), names)
          .ifPresent(table -> mentioned.put(SqlValidatorUtil.alias(from, 0), table));
    }
  }
}
