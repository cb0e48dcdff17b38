package io.catchment.jobs.sql;

import static java.util.Locale.ROOT;
import static java.util.Objects.requireNonNull;

import io.catchment.jobs.expr.Casts;
import io.catchment.jobs.expr.Times;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Op;
import io.catchment.schemas.types.ColumnType;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * Translates the functions of dates and times, and declares those of PostgreSQL that Calcite lacks.
 */
final class TimeFunctions {
  static final SqlFunction DATE_TRUNC =
      SqlBasicFunction.create(
          "DATE_TRUNC",
          ReturnTypes.ARG1_NULLABLE,
          OperandTypes.family(SqlTypeFamily.CHARACTER, SqlTypeFamily.DATETIME));

  /** A date minus a date. */
  private static final SqlBinaryOperator DAYS_BETWEEN = operator("-", ReturnTypes.INTEGER_NULLABLE);

  private static final SqlBinaryOperator DAYS_LATER = operator("+", ReturnTypes.DATE_NULLABLE);
  private static final SqlBinaryOperator DAYS_EARLIER = operator("-", ReturnTypes.DATE_NULLABLE);

  private static final Map<String, Long> MONTHS = Map.of("YEAR", 12L, "QUARTER", 3L, "MONTH", 1L);

  private TimeFunctions() {}

  private static SqlBinaryOperator operator(String sign, SqlReturnTypeInference type) {
    return new SqlBinaryOperator(
        sign, SqlKind.OTHER, SqlStdOperatorTable.PLUS.getLeftPrec(), true, type, null, null) {
      @Override
      public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        return inferReturnType(new SqlCallBinding(validator, scope, call));
      }
    };
  }

  /** The operator for + or - between these types, if they count days. */
  static Optional<SqlOperator> inDays(SqlKind sign, RelDataType left, RelDataType right) {
    if (SqlTypeUtil.isDate(left) && SqlTypeUtil.isIntType(right)) {
      return Optional.of(sign == SqlKind.PLUS ? DAYS_LATER : DAYS_EARLIER);
    }
    return sign == SqlKind.MINUS && SqlTypeUtil.isDate(left) && SqlTypeUtil.isDate(right)
        ? Optional.of(DAYS_BETWEEN)
        : Optional.empty();
  }

  static List<String> names() {
    return List.of(
        "DATE_PART", "DATE_TRUNC", "EXTRACT", "LAST_DAY", "TIMESTAMPADD", "TIMESTAMPDIFF");
  }

  /** Gives nothing for any other call. */
  static Optional<Expr> translate(String name, RexCall call, Expressions expressions) {
    List<RexNode> operands = call.getOperands();
    IntFunction<Expr> arg = index -> expressions.operand(call, index);
    ColumnType type = SqlTypes.fromCalcite(call.getType());
    return Optional.ofNullable(
        switch (name) {
          case "EXTRACT", "DATE_PART" ->
              part(Op.EXTRACT, unit(operands.get(0), Times.FIELDS), arg.apply(1), type);
          case "DATE_TRUNC" -> truncate(unit(operands.get(0), Times.UNITS), arg.apply(1));
          case "FLOOR" ->
              operands.size() == 2
                  ? truncate(unit(operands.get(1), Times.UNITS), arg.apply(0))
                  : null;
          case "LAST_DAY" ->
              add(
                  "DAY",
                  Expressions.number(-1),
                  add(
                      "MONTH",
                      Expressions.number(1),
                      truncate("MONTH", Casts.to(type, arg.apply(0)))));
          case "TIMESTAMPADD" ->
              add(unit(operands.get(0), Times.UNITS), arg.apply(1), Casts.to(type, arg.apply(2)));
          case "TIMESTAMPDIFF" ->
              between(unit(operands.get(0), Times.UNITS), arg.apply(1), arg.apply(2), type);
          case "+" -> add("DAY", arg.apply(1), arg.apply(0));
          case "-" ->
              type.isInteger()
                  ? between("DAY", arg.apply(1), arg.apply(0), type)
                  : add(
                      "DAY",
                      new Expr.Call(Op.NEGATE, List.of(arg.apply(1)), ColumnType.BIGINT),
                      arg.apply(0));
          default -> null;
        });
  }

  private static Expr truncate(String unit, Expr time) {
    return part(Op.TRUNCATE, unit, time, time.type());
  }

  private static Expr part(Op op, String unit, Expr time, ColumnType type) {
    if (!time.type().hasTimeOfDay() && time.type().kind() != ColumnType.Kind.DATE) {
      throw new Unsupported("Taking " + unit + " of " + time.type());
    }
    return new Expr.Call(op, List.of(Expr.Literal.of(unit, ColumnType.STRING), time), type);
  }

  private static Expr add(String unit, Expr count, Expr time) {
    boolean months = MONTHS.containsKey(unit);
    long size =
        months
            ? requireNonNull(MONTHS.get(unit))
            : ChronoUnit.valueOf(unit + "S").getDuration().toMillis();
    Expr amount =
        new Expr.Call(
            Op.MULTIPLY,
            List.of(Casts.to(ColumnType.BIGINT, count), Expressions.number(size)),
            ColumnType.BIGINT);
    return new Expr.Call(
        months ? Op.ADD_MONTHS : Op.ADD_MILLIS, List.of(time, amount), time.type());
  }

  private static Expr between(String unit, Expr from, Expr to, ColumnType type) {
    return new Expr.Call(
        Op.BETWEEN_TIMES, List.of(Expr.Literal.of(unit, ColumnType.STRING), from, to), type);
  }

  private static String unit(RexNode unit, Set<String> valid) {
    String name =
        unit instanceof RexLiteral literal
            ? String.valueOf(literal.getValue2()).toUpperCase(ROOT)
            : "";
    if (!valid.contains(name)) {
      throw new Unsupported(
          "The unit of time " + unit,
          "Use one of " + String.join(", ", new TreeSet<>(valid)) + ".");
    }
    return name;
  }
}
