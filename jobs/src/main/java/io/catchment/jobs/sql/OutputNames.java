package io.catchment.jobs.sql;

import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Place;
import io.catchment.schemas.pipeline.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/** Checks that each of a view's columns has a name of its own. */
final class OutputNames {
  private OutputNames() {}

  /** The select list is the one that was written, before {@code *} was expanded. */
  static List<String> of(List<SqlNode> selectList, List<String> columns, Sql sql) {
    Set<String> aliases = new HashSet<>();
    Set<String> seen = new HashSet<>();
    for (SqlNode item : selectList) {
      Place place = SqlErrors.place(sql, item.getParserPosition().getLineNum());
      String name = SqlValidatorUtil.alias(item);
      if (name == null) {
        String written = item.toSqlString(c -> c.withQuoteAllIdentifiers(false)).getSql();
        throw place.mistake(
            "the column " + written.replaceAll("\\s+", " ") + " has no name. Give it one with AS.");
      }
      if (!(item instanceof SqlIdentifier id && id.isStar()) && !seen.add(Names.fold(name))) {
        throw repeated(place, name);
      }
      if (item.getKind() == SqlKind.AS) {
        aliases.add(name);
      }
    }
    List<String> names = new ArrayList<>();
    for (String given : columns) {
      if (given.startsWith(SqlUtil.GENERATED_EXPR_ALIAS_PREFIX)) {
        throw sql.place()
            .mistake("column " + (names.size() + 1) + " has no name. Give it one with AS.");
      }
      String name = Names.find(given, aliases).orElse(given);
      if (Names.find(name, names).isPresent()) {
        throw repeated(sql.place(), name);
      }
      names.add(name);
    }
    return names;
  }

  private static Mistake repeated(Place place, String name) {
    return place.mistake("two columns are named \"" + name + "\". Rename one with AS.");
  }
}
