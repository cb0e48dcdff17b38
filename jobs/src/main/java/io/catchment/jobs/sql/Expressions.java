package io.catchment.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.catchment.jobs.expr.Casts;
import io.catchment.jobs.expr.Evaluator;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Op;
import io.catchment.schemas.rows.Fields;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ColumnType.Kind;
import io.catchment.schemas.types.ValueText;
import io.catchment.schemas.types.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;

/** Translates Calcite's typed expressions into the plan's. */
final class Expressions {
  private static final long MILLIS_A_DAY = Duration.ofDays(1).toMillis();

  private final RexBuilder builder;
  private final List<Expr> input;

  private final List<ColumnType> parameters;

  /**
   * Takes the types of the parameters as they are, since some of our functions give another than
   * Calcite expects.
   */
  Expressions(RexBuilder builder, List<Expr> input, List<ColumnType> parameters) {
    this.parameters = parameters;
    this.builder = builder;
    this.input = input;
  }

  Expr translate(RexNode node) {
    if (node instanceof RexInputRef ref) {
      return input.get(ref.getIndex());
    } else if (node instanceof RexDynamicParam parameter) {
      return Parameters.read(parameter.getIndex(), parameters.get(parameter.getIndex()));
    } else if (node instanceof RexLiteral literal) {
      return literal(literal);
    } else if (node instanceof RexCall call) {
      return fold(call(call));
    }
    throw new Unsupported(node.getKind().sql);
  }

  private Expr call(RexCall call) {
    List<RexNode> operands = call.getOperands();
    return switch (call.getKind()) {
      case AND -> Conditions.all(translate(operands));
      case OR -> Conditions.any(translate(operands));
      case NOT -> Conditions.not(operand(call, 0));
      case IS_NULL -> Expr.test(Op.IS_NULL, operand(call, 0));
      case IS_NOT_NULL -> Expr.isNotNull(operand(call, 0));
      case IS_TRUE -> Expr.test(Op.IS_TRUE, operand(call, 0));
      case IS_NOT_TRUE -> Conditions.not(Expr.test(Op.IS_TRUE, operand(call, 0)));
      case IS_FALSE -> Expr.test(Op.IS_TRUE, Conditions.not(operand(call, 0)));
      case IS_NOT_FALSE -> Conditions.not(Expr.test(Op.IS_TRUE, Conditions.not(operand(call, 0))));
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          Conditions.compare(call.getKind(), operand(call, 0), operand(call, 1));
      case IS_NOT_DISTINCT_FROM -> notDistinct(call);
      case IS_DISTINCT_FROM -> Conditions.not(notDistinct(call));
      case SEARCH -> translate(RexUtil.expandSearch(builder, null, call));
      case CASE -> choice(call);
      case COALESCE -> coalesce(call);
      case CAST -> cast(call);
      case PLUS -> arithmetic(Op.ADD, call);
      case MINUS -> arithmetic(Op.SUBTRACT, call);
      case TIMES -> arithmetic(Op.MULTIPLY, call);
      case DIVIDE -> arithmetic(Op.DIVIDE, call);
      case MOD -> arithmetic(Op.MODULO, call);
      case MINUS_PREFIX -> arithmetic(Op.NEGATE, call);
      case PLUS_PREFIX -> operand(call, 0);
      default -> Functions.translate(call, this, builder);
    };
  }

  List<Expr> translate(List<RexNode> nodes) {
    return nodes.stream().map(this::translate).toList();
  }

  Expr operand(RexCall call, int index) {
    return translate(call.getOperands().get(index));
  }

  private Expr notDistinct(RexCall call) {
    return Conditions.compare(Op.NOT_DISTINCT, operand(call, 0), operand(call, 1));
  }

  private Expr choice(RexCall call) {
    ColumnType type = SqlTypes.fromCalcite(call.getType());
    List<Expr> args = new ArrayList<>(translate(call.getOperands()));
    for (int i = 0; i < args.size(); i++) {
      if (i % 2 == 1 || i == args.size() - 1) {
        args.set(i, Casts.to(type, args.get(i)));
      }
    }
    return new Expr.Call(Op.CASE, args, type);
  }

  private Expr coalesce(RexCall call) {
    ColumnType type = SqlTypes.fromCalcite(call.getType());
    List<Expr> args = new ArrayList<>();
    for (Expr value : translate(call.getOperands())) {
      args.add(Expr.isNotNull(value));
      args.add(Casts.to(type, value));
    }
    args.add(Expr.Literal.of(null, type));
    return new Expr.Call(Op.CASE, args, type);
  }

  private Expr cast(RexCall call) {
    if (call.getOperands().size() > 1) {
      throw new Unsupported("CAST with FORMAT");
    }
    RelDataType target = call.getType();
    ColumnType type = SqlTypes.fromCalcite(target);
    Expr value = operand(call, 0);
    if (!Casts.isPossible(value.type(), type)) {
      throw new Unsupported("A cast from " + value.type() + " to " + type);
    }
    Expr cast =
        Casts.to(
            type.hasTimeOfDay() ? new ColumnType(type.kind(), target.getPrecision(), 0) : type,
            value);
    RelDataType from = call.getOperands().get(0).getType();
    boolean fits =
        SqlTypeUtil.isCharacter(from)
            && SqlTypeUtil.comparePrecision(from.getPrecision(), target.getPrecision()) <= 0;
    return type.kind() == Kind.STRING
            && target.getPrecision() != RelDataType.PRECISION_NOT_SPECIFIED
            && !fits
        ? new Expr.Call(Op.LEFT, List.of(cast, number(target.getPrecision())), type)
        : cast;
  }

  private Expr arithmetic(Op op, RexCall call) {
    ColumnType type = SqlTypes.fromCalcite(call.getType());
    if (!type.isNumber()) {
      return shift(op, call, type);
    }
    List<Expr> args = translate(call.getOperands());
    if (!args.stream().allMatch(arg -> arg.type().isNumber())) {
      throw new Unsupported("Arithmetic on " + args.stream().map(Expr::type).toList());
    }
    for (Expr arg : args) {
      // Calcite gives a remainder the type of the divisor alone.
      type = op == Op.MODULO ? Casts.commonType(type, arg.type()).orElseThrow() : type;
    }
    return new Expr.Call(op, args, type);
  }

  /** A date or time, plus or minus a constant interval. */
  private Expr shift(Op op, RexCall call, ColumnType type) {
    int at = SqlTypeUtil.isInterval(call.getOperands().get(0).getType()) ? 0 : 1;
    if (!(call.getOperands().get(at) instanceof RexLiteral interval
        && SqlTypeUtil.isInterval(interval.getType()))) {
      throw new Unsupported("Adding anything but a constant INTERVAL to a date or time");
    }
    long amount = requireNonNull(interval.getValueAs(Long.class)) * (op == Op.SUBTRACT ? -1 : 1);
    boolean months = SqlTypeName.YEAR_INTERVAL_TYPES.contains(interval.getTypeName());
    if (type.kind() == Kind.DATE && !months && amount % MILLIS_A_DAY != 0) {
      throw new Unsupported("Adding part of a day to a DATE", "Cast the date to TIMESTAMP first.");
    }
    return new Expr.Call(
        months ? Op.ADD_MONTHS : Op.ADD_MILLIS,
        List.of(operand(call, 1 - at), number(amount)),
        type);
  }

  static Expr number(long value) {
    return Expr.Literal.of(value, ColumnType.BIGINT);
  }

  private static Expr literal(RexLiteral literal) {
    ColumnType type = SqlTypes.fromCalcite(literal.getType());
    if (literal.isNull()) {
      return Expr.Literal.of(null, type);
    }
    Object value =
        switch (type.kind()) {
          case BOOLEAN -> RexLiteral.booleanValue(literal);
          case INT, BIGINT, DECIMAL, NUMERIC ->
              Values.number(value(literal, BigDecimal.class), type);
          case DOUBLE -> value(literal, Double.class);
          case STRING -> value(literal, String.class);
          case BYTES -> value(literal, ByteString.class).getBytes();
          case DATE -> ValueText.parse(value(literal, DateString.class).toString(), type);
          case TIME -> ValueText.parse(value(literal, TimeString.class).toString(), type);
          case TIMESTAMP -> ValueText.parse(value(literal, TimestampString.class).toString(), type);
          case TIMESTAMPTZ -> ValueText.parse(utc(literal) + "Z", type);
        };
    return Expr.Literal.of(value, type);
  }

  private static TimestampString utc(RexLiteral literal) {
    if (literal.getTypeName() == SqlTypeName.TIMESTAMP_TZ) {
      throw new Unsupported(
          "This form of constant", "Write CAST('2026-03-01 08:30:00+01' AS TIMESTAMPTZ).");
    }
    return value(literal, TimestampString.class);
  }

  private static <T> T value(RexLiteral literal, Class<T> as) {
    return requireNonNull(literal.getValueAs(as));
  }

  /**
   * Works out a call on constants. One that fails is left for the rows that reach it, if any do.
   */
  private static Expr fold(Expr expr) {
    if (expr instanceof Expr.Ref
        || !expr.args().stream().allMatch(Expr.Literal.class::isInstance)) {
      return expr;
    }
    try {
      return Expr.Literal.of(Evaluator.of(expr).evaluate(new Fields(0)), expr.type());
    } catch (BadValue e) {
      return expr;
    }
  }
}
