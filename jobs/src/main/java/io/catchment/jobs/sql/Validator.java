package io.catchment.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Table;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlLibrary;
import org.apache.calcite.sql.fun.SqlLibraryOperatorTableFactory;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** Validates one query and turns it into relational algebra, changing as little as possible. */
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

  private static final SqlOperatorTable OPERATORS =
      SqlLibraryOperatorTableFactory.INSTANCE.getOperatorTable(
          SqlLibrary.STANDARD, SqlLibrary.POSTGRESQL);

  private static final SqlToRelConverter.Config CONVERSION =
      SqlToRelConverter.config()
          .withInSubQueryThreshold(Integer.MAX_VALUE)
          .withTrimUnusedFields(false)
          .withRelBuilderConfigTransform(
              config -> config.withSimplify(false).withPushJoinCondition(false));

  private final Catalog catalog;

  Validator(Catalog catalog) {
    super(
        OPERATORS,
        catalog,
        catalog.getTypeFactory(),
        SqlValidator.Config.DEFAULT.withConformance(CONFORMANCE).withIdentifierExpansion(true));
    this.catalog = catalog;
  }

  /** Each scan in the result has one hint, whose name is the alias of its table. */
  RelRoot toRelational(SqlNode query) {
    SqlNode validated = validate(query);
    RelOptCluster cluster =
        RelOptCluster.create(
            new HepPlanner(HepProgram.builder().build()), new UnfoldedCasts(typeFactory));
    return new AliasKeeper(cluster).convertQuery(validated, false, true);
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

  private final class AliasKeeper extends SqlToRelConverter {
    private final Deque<String> aliases = new ArrayDeque<>();

    AliasKeeper(RelOptCluster cluster) {
      super(null, Validator.this, catalog, cluster, StandardConvertletTable.INSTANCE, CONVERSION);
    }

    /** Validation has given every table an alias, so the innermost AS is the scanned table's. */
    @Override
    protected void convertFrom(
        Blackboard board, @Nullable SqlNode from, @Nullable List<String> fields) {
      boolean aliased = from != null && from.getKind() == SqlKind.AS;
      if (aliased) {
        aliases.push(SqlValidatorUtil.alias(requireNonNull(from), 0));
      }
      super.convertFrom(board, from, fields);
      if (aliased) {
        aliases.pop();
      }
    }

    @Override
    public RelNode toRel(RelOptTable table, List<RelHint> hints) {
      return LogicalTableScan.create(
          cluster, table, List.of(RelHint.builder(aliases.getFirst()).build()));
    }
  }

  /** Calcite would cast constants by its own rules, which are not those for columns here. */
  private static final class UnfoldedCasts extends RexBuilder {
    UnfoldedCasts(RelDataTypeFactory types) {
      super(types);
    }

    @Override
    public RexNode makeCast(
        SqlParserPos pos,
        RelDataType type,
        RexNode value,
        boolean matchNullability,
        boolean safe,
        RexLiteral format) {
      return value instanceof RexLiteral literal
              && !literal.isNull()
              && !SqlTypeUtil.isInterval(type)
          ? makeAbstractCast(pos, type, value, safe, format)
          : super.makeCast(pos, type, value, matchNullability, safe, format);
    }
  }
}
