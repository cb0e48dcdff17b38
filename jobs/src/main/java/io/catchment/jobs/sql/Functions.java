package io.catchment.jobs.sql;

import static java.util.Locale.ROOT;

import io.catchment.jobs.expr.Times;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Op;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ColumnType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexExecutorImpl;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeName;

/** Translates calls of functions: to the plan's own operators, or to Calcite's code for them. */
final class Functions {
  private static final Map<String, Op> OWN =
      Map.ofEntries(
          Map.entry("||", Op.CONCAT),
          Map.entry("ABS", Op.ABS),
          Map.entry("CEIL", Op.CEIL),
          Map.entry("CHAR_LENGTH", Op.LENGTH),
          Map.entry("CHARACTER_LENGTH", Op.LENGTH),
          Map.entry("DATE_PART", Op.EXTRACT),
          Map.entry("EXTRACT", Op.EXTRACT),
          Map.entry("FLOOR", Op.FLOOR),
          Map.entry("LEFT", Op.LEFT),
          Map.entry("LENGTH", Op.LENGTH),
          Map.entry("LIKE", Op.LIKE),
          Map.entry("POSITION", Op.POSITION),
          Map.entry("RIGHT", Op.RIGHT),
          Map.entry("ROUND", Op.ROUND),
          Map.entry("SUBSTR", Op.SUBSTRING),
          Map.entry("SUBSTRING", Op.SUBSTRING));

  /** Those of Calcite's functions that neither count characters nor take times. */
  private static final Set<String> LIBRARY =
      Set.of(
          "ACOS",
          "ASIN",
          "ATAN",
          "ATAN2",
          "BTRIM",
          "CONCAT",
          "CONCAT_WS",
          "COS",
          "DEGREES",
          "EXP",
          "ILIKE",
          "INITCAP",
          "JSON_EXISTS",
          "JSON_VALUE",
          "LN",
          "LOG10",
          "LOWER",
          "LTRIM",
          "MD5",
          "PI",
          "POWER",
          "RADIANS",
          "REGEXP_REPLACE",
          "REPLACE",
          "RTRIM",
          "SIGN",
          "SIMILAR TO",
          "SIN",
          "SPLIT_PART",
          "SQRT",
          "STARTS_WITH",
          "TAN",
          "TRIM",
          "UPPER");

  private Functions() {}

  static List<String> names() {
    return Stream.of(OWN.keySet(), LIBRARY, Set.of("COALESCE", "NULLIF", "MOD"))
        .flatMap(Set::stream)
        .sorted()
        .toList();
  }

  static Unsupported notDeterministic(String name) {
    return new Unsupported(
        name, "It is not deterministic, so a row could not be retracted as it was added.");
  }

  static Expr translate(RexCall call, Expressions expressions, RexBuilder builder) {
    SqlOperator operator = call.getOperator();
    String name = operator.getName().toUpperCase(ROOT);
    if (!operator.isDeterministic() || operator.isDynamicFunction()) {
      throw notDeterministic(name);
    }
    if (LIBRARY.contains(name)) {
      return library(name, call, expressions, builder);
    }
    Op op = OWN.get(name);
    if (op == null) {
      throw new Unsupported("The function " + name);
    }
    ColumnType type = SqlTypes.fromCalcite(call.getType());
    if (op == Op.EXTRACT) {
      return timePart(
          Op.EXTRACT, call.getOperands().get(0), Times.FIELDS, expressions.operand(call, 1), type);
    }
    if (op == Op.FLOOR && call.getOperands().size() == 2) {
      Expr time = expressions.operand(call, 0);
      return timePart(Op.TRUNCATE, call.getOperands().get(1), Times.UNITS, time, time.type());
    }
    if (op == Op.CEIL && call.getOperands().size() == 2) {
      throw new Unsupported("CEIL of a date or time");
    }
    return own(name, op, new ArrayList<>(expressions.translate(call.getOperands())), type);
  }

  private static Expr own(String name, Op op, List<Expr> args, ColumnType type) {
    if (op == Op.LIKE && args.size() == 2) {
      args.add(Expr.Literal.of("\\", ColumnType.STRING));
    } else if (op == Op.ROUND && args.size() == 1) {
      args.add(Expressions.number(0));
    }
    // One letter for each argument: text, integer or number.
    String signature =
        switch (op) {
          case LIKE -> "ttt";
          case CONCAT, POSITION -> "tt";
          case LENGTH -> "t";
          case SUBSTRING, LEFT, RIGHT -> "tii";
          case ROUND -> "ni";
          default -> "n";
        };
    for (int i = 0; i < args.size(); i++) {
      ColumnType given = args.get(i).type();
      char wanted = i < signature.length() ? signature.charAt(i) : '-';
      if (!(wanted == 't'
          ? given.kind() == Kind.STRING
          : wanted == 'i' ? given.isInteger() : wanted == 'n' && given.isNumber())) {
        throw new Unsupported(name + " of " + args.stream().map(Expr::type).toList());
      }
    }
    return new Expr.Call(op, args, signature.startsWith("n") ? rounded(op, args) : type);
  }

  /** Rounding drops decimals, and may carry into one more digit before the point. */
  private static ColumnType rounded(Op op, List<Expr> args) {
    ColumnType type = args.get(0).type();
    if (type.kind() != Kind.DECIMAL || op == Op.ABS) {
      return type;
    }
    long decimals = 0;
    if (op == Op.ROUND) {
      decimals =
          args.get(1) instanceof Expr.Literal c && c.value() instanceof Long given
              ? given
              : type.scale();
    }
    int scale = (int) Math.max(0, Math.min(decimals, type.scale()));
    return ColumnType.decimal(
        Math.min(type.precision() - type.scale() + 1 + scale, ColumnType.MAX_DECIMAL_PRECISION),
        scale);
  }

  private static Expr timePart(Op op, RexNode unit, Set<String> valid, Expr time, ColumnType type) {
    String name =
        unit instanceof RexLiteral literal
            ? String.valueOf(literal.getValue2()).toUpperCase(ROOT)
            : "";
    if (!valid.contains(name) || !(time.type().hasTimeOfDay() || time.type().kind() == Kind.DATE)) {
      throw new Unsupported("Taking " + unit + " of " + time.type());
    }
    return new Expr.Call(op, List.of(Expr.Literal.of(name, ColumnType.STRING), time), type);
  }

  private static Expr library(
      String name, RexCall call, Expressions expressions, RexBuilder builder) {
    SqlTypes types = (SqlTypes) builder.getTypeFactory();
    RelDataTypeFactory.Builder row = types.builder();
    List<Expr> args = new ArrayList<>();
    List<RexNode> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      if (operand instanceof RexLiteral literal && literal.getTypeName() == SqlTypeName.SYMBOL) {
        operands.add(operand);
        continue;
      }
      Expr arg = expressions.translate(operand);
      if (arg.type().hasTimeOfDay() || arg.type().kind() == Kind.DATE) {
        throw new Unsupported(name + " of " + arg.type(), "Cast it to STRING first.");
      }
      RelDataType type = types.toCalcite(arg.type());
      operands.add(builder.makeInputRef(type, args.size()));
      row.add("a" + args.size(), type);
      args.add(arg);
    }
    ColumnType type = SqlTypes.fromCalcite(call.getType());
    if (type.hasTimeOfDay() || type.kind() == Kind.DATE) {
      throw new Unsupported(name + " that gives " + type, "Cast its result instead.");
    }
    try {
      RexNode standalone = builder.makeCall(types.toCalcite(type), call.getOperator(), operands);
      return new Expr.Library(
          name,
          RexExecutorImpl.getExecutable(builder, List.of(standalone), row.build()).getSource(),
          args,
          type);
    } catch (RuntimeException e) {
      throw new Unsupported(name + " of " + args.stream().map(Expr::type).toList());
    }
  }
}
