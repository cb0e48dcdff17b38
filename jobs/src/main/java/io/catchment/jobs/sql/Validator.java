package io.catchment.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Table;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlLibrary;
import org.apache.calcite.sql.fun.SqlLibraryOperatorTableFactory;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Validates and types one query, as PostgreSQL would read it. */
final class Validator extends SqlValidatorImpl {
  static final SqlConformance CONFORMANCE =
      new SqlDelegatingConformance(SqlConformanceEnum.DEFAULT) {
        @Override
        public boolean isBangEqualAllowed() {
          return true;
        }

        @Override
        public boolean isPercentRemainderAllowed() {
          return true;
        }

        @Override
        public boolean isGroupByAlias() {
          return true;
        }

        @Override
        public boolean isGroupByOrdinal() {
          return true;
        }

        @Override
        public boolean allowExtendedTrim() {
          return true;
        }

        @Override
        public boolean allowPluralTimeUnits() {
          return true;
        }

        @Override
        public boolean allowLenientCoercion() {
          return true;
        }

        @Override
        public boolean shouldConvertRaggedUnionTypesToVarying() {
          return true;
        }
      };

  static final SqlOperatorTable OPERATORS =
      SqlOperatorTables.chain(
          Functions.MORE,
          SqlLibraryOperatorTableFactory.INSTANCE.getOperatorTable(
              SqlLibrary.STANDARD, SqlLibrary.POSTGRESQL));

  Validator(Catalog catalog) {
    super(
        OPERATORS,
        catalog,
        catalog.getTypeFactory(),
        SqlValidator.Config.DEFAULT.withConformance(CONFORMANCE).withIdentifierExpansion(true));
  }

  /** EXISTS reads no column, so its {@code *} may stand for two of one name. */
  @Override
  protected @Nullable SqlNode performUnconditionalRewrites(
      @Nullable SqlNode node, boolean underFrom) {
    if (node instanceof SqlCall call
        && call.getKind() == SqlKind.EXISTS
        && call.operand(0) instanceof SqlSelect select) {
      select
          .getSelectList()
          .replaceAll(
              item ->
                  item instanceof SqlIdentifier id && id.isStar()
                      ? SqlLiteral.createBoolean(true, id.getParserPosition())
                      : item);
    }
    return super.performUnconditionalRewrites(node, underFrom);
  }

  /** Lets + and - count days. */
  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    if (node instanceof SqlBasicCall call && call.isA(Set.of(SqlKind.PLUS, SqlKind.MINUS))) {
      TimeFunctions.inDays(
              call.getKind(),
              deriveType(scope, call.operand(0)),
              deriveType(scope, call.operand(1)))
          .ifPresent(call::setOperator);
    }
    return super.deriveType(scope, node);
  }

  /** Called after FROM is known, and before the clauses that must agree with GROUP BY. */
  @Override
  protected void validateGroupClause(SqlSelect select) {
    super.validateGroupClause(select);
    SelectScope scope = requireNonNull(getRawSelectScope(select));
    if (isAggregate(select)) {
      OuterColumn.hide(select.getSelectList(), scope);
      SqlNode having = select.getHaving();
      select.setHaving(having == null ? null : OuterColumn.hide(having, scope));
    }
  }

  /** Called only for the columns that {@code *} stands for. */
  @Override
  protected void addToSelectList(
      List<SqlNode> list,
      Set<String> aliases,
      List<Map.Entry<String, RelDataType>> fields,
      SqlNode column,
      SelectScope scope,
      boolean includeSystemVars) {
    String name = SqlValidatorUtil.alias(column);
    if (Table.INPUT_SOURCE.name().equals(name) && readsTable(column, scope)) {
      return;
    }
    if (name != null && Names.find(name, aliases).isPresent()) {
      throw new Unsupported(
          "* with more than one column \"" + name + "\"",
          "List the columns, and rename one with AS.");
    }
    super.addToSelectList(list, aliases, fields, column, scope, includeSystemVars);
  }

  private static boolean readsTable(SqlNode column, SelectScope scope) {
    SqlValidatorNamespace from =
        column instanceof SqlIdentifier id ? scope.fullyQualify(id).namespace : null;
    return from != null && from.resolve().getTable() != null;
  }
}
