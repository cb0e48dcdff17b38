package io.catchment.jobs.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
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
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/**
 * Turns a validated query into relational algebra, changing as little as possible. Each scan in the
 * result has one hint, whose name is its alias, and each subquery in an expression is a {@link
 * SubqueryCall}. Calcite's own decorrelation would copy and lose mentions.
 */
final class Converter extends SqlToRelConverter {
  private static final int MOST_FROM_ITEMS = 5000;
  private static final Config CONFIG =
      SqlToRelConverter.config()
          .withInSubQueryThreshold(Integer.MAX_VALUE)
          .withTrimUnusedFields(false)
          .withRelBuilderConfigTransform(
              config ->
                  config
                      .withSimplify(false)
                      .withPushJoinCondition(false)
                      .withSimplifyValues(false));

  /**
   * A subquery that is being converted, and the values that it has asked of the query around it.
   */
  private record Open(Blackboard outer, List<RexNode> parameters) {}

  private final Validator names;
  private final Deque<String> aliases = new ArrayDeque<>();
  private final Deque<Open> open = new ArrayDeque<>();
  private int subqueries;
  private int fromItems;

  Converter(Validator validator, Catalog catalog) {
    super(
        null,
        validator,
        catalog,
        RelOptCluster.create(
            new HepPlanner(HepProgram.builder().build()),
            new UnfoldedCasts(catalog.getTypeFactory())),
        StandardConvertletTable.INSTANCE,
        CONFIG);
    this.names = validator;
  }

  /**
   * Leaves out Calcite's check that types come out as validated: it trips over nullability, which
   * the plan does not use.
   */
  @Override
  public RelRoot convertQuery(SqlNode validated, boolean needsValidation, boolean top) {
    return convertQueryRecursive(validated, top, null);
  }

  RelNode convert(SqlNode validated) {
    return convertQuery(validated, false, false).project();
  }

  /** Validation has given every table an alias, so the innermost AS is the scanned table's. */
  @Override
  protected void convertFrom(
      Blackboard board, @Nullable SqlNode from, @Nullable List<String> fields) {
    if (++fromItems > MOST_FROM_ITEMS) {
      throw new Unsupported(
          "A query that has more than " + MOST_FROM_ITEMS + " parts once each WITH is spelt out",
          "Split the view.");
    }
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

  @Override
  protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard board) {
    if (node instanceof SqlIdentifier column) {
      return column(column, board);
    }
    if (!(node instanceof SqlCall call)) {
      return null;
    }
    if (call.getOperator() instanceof OuterColumn outer) {
      return column(outer.column, board);
    }
    return switch (call.getKind()) {
      case SCALAR_QUERY ->
          subquery(SubqueryCall.Use.SCALAR, call.operand(0), SqlKind.EQUALS, List.of(), board);
      case EXISTS ->
          subquery(SubqueryCall.Use.EXISTS, call.operand(0), SqlKind.EQUALS, List.of(), board);
      case IN, NOT_IN, SOME, ALL ->
          call.operand(1) instanceof SqlNodeList ? null : quantified(call, board);
      case TIMESTAMP_ADD, TIMESTAMP_DIFF, GREATEST_PG, LEAST_PG -> asWritten(call, board);
      case OTHER ->
          call.getOperator() instanceof SqlBinaryOperator sign && sign.getName().matches("[+-]")
              ? asWritten(call, board)
              : null;
      default -> null;
    };
  }

  /** Calcite would spell these calls out in terms that the plan does not have. */
  private RexNode asWritten(SqlCall call, Blackboard board) {
    List<RexNode> operands =
        call.getOperandList().stream()
            .map(
                operand ->
                    operand instanceof SqlIntervalQualifier unit
                        ? rexBuilder.makeFlag(unit.timeUnitRange)
                        : board.convertExpression(operand))
            .toList();
    return rexBuilder.makeCall(names.getValidatedNodeType(call), call.getOperator(), operands);
  }

  private RexNode quantified(SqlCall call, Blackboard board) {
    SqlNode left = call.operand(0);
    List<SqlNode> values =
        left.getKind() == SqlKind.ROW ? ((SqlCall) left).getOperandList() : List.of(left);
    SqlKind comparison =
        call.getOperator() instanceof SqlQuantifyOperator quantifier
            ? quantifier.comparisonKind
            : SqlKind.EQUALS;
    if (call.getKind() == SqlKind.ALL) {
      comparison = comparison.negateNullSafe();
    }
    if (values.size() > 1 && comparison != SqlKind.EQUALS) {
      throw new Unsupported("Comparing several columns with a subquery, other than by IN,");
    }
    RexNode some =
        subquery(
            SubqueryCall.Use.SOME,
            call.operand(1),
            comparison,
            values.stream().map(board::convertExpression).toList(),
            board);
    return call.getKind() == SqlKind.ALL || call.getKind() == SqlKind.NOT_IN
        ? rexBuilder.makeCall(SqlStdOperatorTable.NOT, some)
        : some;
  }

  private RexNode subquery(
      SubqueryCall.Use use,
      SqlNode query,
      SqlKind comparison,
      List<RexNode> compared,
      Blackboard board) {
    open.push(new Open(board, new ArrayList<>()));
    RelNode rows = convert(query);
    List<RexNode> operands =
        Stream.concat(compared.stream(), open.pop().parameters().stream()).toList();
    RelDataType type =
        use == SubqueryCall.Use.SCALAR
            ? rows.getRowType().getFieldList().get(0).getType()
            : typeFactory.createSqlType(SqlTypeName.BOOLEAN);
    return rexBuilder.makeCall(
        typeFactory.createTypeWithNullability(type, true),
        new SubqueryCall("SUBQUERY" + ++subqueries, use, rows, comparison),
        operands);
  }

  /** Gives null for a column of the board's own query. */
  private @Nullable RexNode column(SqlIdentifier column, Blackboard board) {
    SqlValidatorNamespace owner =
        names.makeNullaryCall(column) == null ? owner(column, board) : null;
    if (owner != null
        && open.stream().anyMatch(subquery -> owner.equals(owner(column, subquery.outer())))) {
      return parameter(column, owner);
    }
    // Calcite has looked among the group's columns already, and does not check those in subqueries.
    if (owner != null
        && board.root instanceof org.apache.calcite.rel.core.Aggregate
        && !leaves.containsKey(board.root)) {
      throw new Unsupported(
          "A subquery that reads " + column + ", which is not in the GROUP BY,", "Add it there.");
    }
    return null;
  }

  /**
   * Asks the query around the innermost subquery for the column. If that is not its own, it asks in
   * turn.
   */
  private RexNode parameter(SqlIdentifier column, SqlValidatorNamespace owner) {
    Open innermost = open.pop();
    RexNode value =
        owner.equals(owner(column, innermost.outer()))
            ? innermost.outer().convertExpression(column)
            : parameter(column, owner);
    open.push(innermost);
    if (!innermost.parameters().contains(value)) {
      innermost.parameters().add(value);
    }
    return rexBuilder.makeDynamicParam(value.getType(), innermost.parameters().indexOf(value));
  }

  /**
   * The item of a FROM that the column's alias means on this board. Validation has given every
   * column one.
   */
  private @Nullable SqlValidatorNamespace owner(SqlIdentifier column, Blackboard board) {
    SqlValidatorScope.ResolvedImpl found = new SqlValidatorScope.ResolvedImpl();
    board.scope.resolve(column.names.subList(0, 1), catalogReader.nameMatcher(), false, found);
    return found.count() == 1 ? found.only().namespace : null;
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
