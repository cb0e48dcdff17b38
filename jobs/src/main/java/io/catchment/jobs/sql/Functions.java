package io.catchment.jobs.sql;

import static java.util.Locale.ROOT;

import io.catchment.jobs.expr.Casts;
import io.catchment.schemas.plan.Expr;
import io.catchment.schemas.plan.Op;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ColumnType.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexExecutorImpl;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlOperatorTables;

/** Translates calls of functions: to the plan's own operators, or to Calcite's code for them. */
final class Functions {
  private static final Map<String, Op> OWN =
      Map.ofEntries(
          Map.entry("||", Op.CONCAT),
          Map.entry("ABS", Op.ABS),
          Map.entry("CEIL", Op.CEIL),
          Map.entry("CHAR_LENGTH", Op.LENGTH),
          Map.entry("CHARACTER_LENGTH", Op.LENGTH),
          Map.entry("FLOOR", Op.FLOOR),
          Map.entry("GREATEST", Op.GREATEST),
          Map.entry("LEAST", Op.LEAST),
          Map.entry("LEFT", Op.LEFT),
          Map.entry("LPAD", Op.PAD_LEFT),
          Map.entry("RPAD", Op.PAD_RIGHT),
          Map.entry("REPEAT", Op.REPEAT),
          Map.entry("REVERSE", Op.REVERSE),
          Map.entry("TRANSLATE3", Op.TRANSLATE),
          Map.entry("TRUNC", Op.TRUNC),
          Map.entry("TRUNCATE", Op.TRUNC),
          Map.entry("LENGTH", Op.LENGTH),
          Map.entry("LIKE", Op.LIKE),
          Map.entry("POSITION", Op.POSITION),
          Map.entry("RIGHT", Op.RIGHT),
          Map.entry("ROUND", Op.ROUND),
          Map.entry("SUBSTR", Op.SUBSTRING),
          Map.entry("SUBSTRING", Op.SUBSTRING));

  /**
   * Those of Calcite's functions that neither count characters nor need times finer than a
   * millisecond.
   */
  private static final Set<String> LIBRARY =
      Set.of(
          ("ACOS,ASIN,ATAN,ATAN2,BTRIM,CBRT,CONCAT,CONCAT_WS,COS,COSH,COT,DEGREES,EXP,ILIKE,INITCAP,IS JSON ARRAY,IS JSON OBJECT,IS JSON SCALAR,"
                  + "IS JSON VALUE,IS NOT JSON VALUE,JSON_ARRAY,JSON_EXISTS,JSON_OBJECT,JSON_QUERY,JSON_VALUE,LN,LOG,LOG10,LOWER,LTRIM,MD5,PI,POWER,RADIANS,"
                  + "REGEXP_LIKE,REGEXP_REPLACE,REPLACE,RTRIM,SHA1,SHA256,SIGN,SIMILAR TO,SIN,SINH,SPLIT_PART,SQRT,STARTS_WITH,TAN,TANH,TO_CHAR,TO_DATE,TRIM,UPPER")
              .split(","));

  /** The functions of PostgreSQL that Calcite does not declare as such. */
  static final SqlOperatorTable MORE =
      SqlOperatorTables.of(
          TimeFunctions.DATE_TRUNC,
          SqlLibraryOperators.REVERSE,
          SqlBasicFunction.create(
              "TRUNC", ReturnTypes.ARG0_NULLABLE, OperandTypes.NUMERIC_OPTIONAL_INTEGER));

  private Functions() {}

  static List<String> names() {
    return Stream.of(
            OWN.keySet(),
            LIBRARY,
            TimeFunctions.names(),
            Set.of("COALESCE", "NULLIF", "MOD", "COUNT", "SUM", "AVG", "MIN", "MAX"))
        .flatMap(Collection::stream)
        .sorted()
        .toList();
  }

  /** Calcite marks some more itself, but does not know most of these. */
  static boolean isNotDeterministic(String name) {
    return Set.of("NOW", "CLOCK_TIMESTAMP", "UUID", "GEN_RANDOM_UUID", "RAND", "RANDOM")
        .contains(name);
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
    Optional<Expr> ofTime = TimeFunctions.translate(name, call, expressions);
    if (ofTime.isPresent()) {
      return ofTime.get();
    }
    Op op = OWN.get(name);
    if (op == null) {
      throw new Unsupported("The function " + name);
    }
    ColumnType type = SqlTypes.fromCalcite(call.getType());
    if (op == Op.GREATEST || op == Op.LEAST) {
      return new Expr.Call(
          op,
          expressions.translate(call.getOperands()).stream()
              .map(arg -> Casts.to(type, arg))
              .toList(),
          type);
    }
    if (op == Op.CEIL && call.getOperands().size() == 2) {
      throw new Unsupported("CEIL of a date or time");
    }
    return own(name, op, new ArrayList<>(expressions.translate(call.getOperands())), type);
  }

  private static Expr own(String name, Op op, List<Expr> args, ColumnType type) {
    if (op == Op.LIKE && args.size() == 2) {
      args.add(Expr.Literal.of("\\", ColumnType.STRING));
    } else if ((op == Op.ROUND || op == Op.TRUNC) && args.size() == 1) {
      args.add(Expressions.number(0));
    } else if ((op == Op.PAD_LEFT || op == Op.PAD_RIGHT) && args.size() == 2) {
      args.add(Expr.Literal.of(" ", ColumnType.STRING));
    }
    // One letter for each argument: text, integer or number.
    String signature =
        switch (op) {
          case LIKE, TRANSLATE -> "ttt";
          case PAD_LEFT, PAD_RIGHT -> "tit";
          case CONCAT, POSITION -> "tt";
          case LENGTH, REVERSE -> "t";
          case SUBSTRING, LEFT, RIGHT, REPEAT -> "tii";
          case ROUND, TRUNC -> "ni";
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
    if (op == Op.ROUND || op == Op.TRUNC) {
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

  /** Calcite holds a time as milliseconds, so the format must show no more. */
  private static Expr toChar(Expr time, RexNode format) {
    if (!(format instanceof RexLiteral constant)
        || String.valueOf(constant.getValue2()).matches("(?is).*(US|FF[4-9]|TZ|OF).*")) {
      throw new Unsupported(
          "TO_CHAR with a format that is not constant, or that shows microseconds or a zone,",
          "Cast the value to STRING.");
    }
    return Casts.to(new ColumnType(Kind.TIMESTAMP, ColumnType.NANOS, 0), time);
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
      if (name.equals("TO_CHAR") && args.isEmpty()) {
        arg = toChar(arg, call.getOperands().get(1));
      } else if (arg.type().hasTimeOfDay() || arg.type().kind() == Kind.DATE) {
        throw new Unsupported(name + " of " + arg.type(), "Cast it to STRING first.");
      }
      RelDataType type = types.toCalcite(arg.type());
      operands.add(builder.makeInputRef(type, args.size()));
      row.add("a" + args.size(), type);
      args.add(arg);
    }
    ColumnType type = SqlTypes.fromCalcite(call.getType());
    if (type.hasTimeOfDay()) {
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
