package io.catchment.jobs.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ColumnType.Kind;
import java.nio.charset.Charset;
import java.util.function.UnaryOperator;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Calcite's view of our types, and ours of Calcite's. */
final class SqlTypes extends JavaTypeFactoryImpl {
  private static final int USUAL_DIGITS = 38;
  private static final int AVERAGE_DECIMALS = 6;
  private static final int QUOTIENT_DECIMALS = 20;

  SqlTypes() {
    super(new Limits());
  }

  @Override
  public Charset getDefaultCharset() {
    return UTF_8;
  }

  RelDataType toCalcite(ColumnType type) {
    // A constant that is compared with a column takes its type, and must not be rounded for that.
    int digits = Math.max(type.precision(), ColumnType.MICROS);
    return createTypeWithNullability(
        switch (type.kind()) {
          case BOOLEAN -> createSqlType(SqlTypeName.BOOLEAN);
          case INT -> createSqlType(SqlTypeName.INTEGER);
          case BIGINT -> createSqlType(SqlTypeName.BIGINT);
          case DECIMAL, NUMERIC ->
              createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
          case DOUBLE -> createSqlType(SqlTypeName.DOUBLE);
          case STRING -> createSqlType(SqlTypeName.VARCHAR);
          case BYTES -> createSqlType(SqlTypeName.VARBINARY);
          case DATE -> createSqlType(SqlTypeName.DATE);
          case TIME -> createSqlType(SqlTypeName.TIME, digits);
          case TIMESTAMP -> createSqlType(SqlTypeName.TIMESTAMP, digits);
          case TIMESTAMPTZ -> createSqlType(SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE, digits);
        },
        true);
  }

  static ColumnType fromCalcite(RelDataType type) {
    int digits = Math.max(type.getPrecision(), ColumnType.MICROS);
    return switch (type.getSqlTypeName()) {
      case BOOLEAN -> ColumnType.BOOLEAN;
      case TINYINT, SMALLINT, INTEGER -> ColumnType.INT;
      case BIGINT -> ColumnType.BIGINT;
      case DECIMAL ->
          ColumnType.decimal(
              Math.max(type.getPrecision(), type.getScale()), Math.max(0, type.getScale()));
      case REAL, FLOAT, DOUBLE -> ColumnType.DOUBLE;
      case CHAR, VARCHAR, NULL -> ColumnType.STRING;
      case BINARY, VARBINARY -> ColumnType.BYTES;
      case DATE -> ColumnType.DATE;
      case TIME -> new ColumnType(Kind.TIME, digits, 0);
      case TIMESTAMP -> new ColumnType(Kind.TIMESTAMP, digits, 0);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE, TIMESTAMP_TZ ->
          new ColumnType(Kind.TIMESTAMPTZ, digits, 0);
      default -> throw new Unsupported("a value of type " + type.getSqlTypeName());
    };
  }

  /**
   * The type of SUM. That of a DECIMAL has room for ten billion rows, within the 38 digits that
   * other systems take where it can.
   */
  static ColumnType sumOf(ColumnType type) {
    if (type.kind() != Kind.DECIMAL) {
      return type.isInteger() ? ColumnType.BIGINT : type;
    }
    return decimal(Math.max(USUAL_DIGITS, type.precision() + 10), type.scale());
  }

  /** The type of AVG. */
  static ColumnType averageOf(ColumnType type) {
    int scale = Math.max(type.scale(), AVERAGE_DECIMALS);
    return type.kind() == Kind.DECIMAL
        ? decimal(type.precision() - type.scale() + scale, scale)
        : ColumnType.DOUBLE;
  }

  private static ColumnType decimal(int precision, int scale) {
    return ColumnType.decimal(Math.min(precision, ColumnType.MAX_DECIMAL_PRECISION), scale);
  }

  private static final class Limits extends RelDataTypeSystemImpl {
    @Override
    public RelDataType deriveSumType(RelDataTypeFactory types, RelDataType argument) {
      return derive(types, argument, SqlTypes::sumOf);
    }

    @Override
    public RelDataType deriveAvgAggType(RelDataTypeFactory types, RelDataType argument) {
      return derive(types, argument, SqlTypes::averageOf);
    }

    /** Calcite adds a decimal for each digit of the divisor, which for a sum is 38. */
    @Override
    public @Nullable RelDataType deriveDecimalDivideType(
        RelDataTypeFactory types, RelDataType dividend, RelDataType divisor) {
      RelDataType type = super.deriveDecimalDivideType(types, dividend, divisor);
      int scale = Math.max(dividend.getScale(), QUOTIENT_DECIMALS);
      return type == null || type.getScale() <= scale
          ? type
          : types.createSqlType(
              SqlTypeName.DECIMAL, type.getPrecision() - type.getScale() + scale, scale);
    }

    private static RelDataType derive(
        RelDataTypeFactory types, RelDataType argument, UnaryOperator<ColumnType> rule) {
      return types.createTypeWithNullability(
          ((SqlTypes) types).toCalcite(rule.apply(fromCalcite(argument))), argument.isNullable());
    }

    @Override
    public int getMaxPrecision(SqlTypeName name) {
      if (name == SqlTypeName.DECIMAL) {
        return ColumnType.MAX_DECIMAL_PRECISION;
      }
      return hasFraction(name) ? ColumnType.NANOS : super.getMaxPrecision(name);
    }

    @Override
    public int getMaxScale(SqlTypeName name) {
      return name == SqlTypeName.DECIMAL
          ? ColumnType.MAX_DECIMAL_PRECISION
          : super.getMaxScale(name);
    }

    @Override
    public int getDefaultPrecision(SqlTypeName name) {
      return hasFraction(name) ? ColumnType.MICROS : super.getDefaultPrecision(name);
    }

    /** Else the shorter of two text constants in a CASE is padded with spaces. */
    @Override
    public boolean shouldConvertRaggedUnionTypesToVarying() {
      return true;
    }

    private static boolean hasFraction(SqlTypeName name) {
      return name != SqlTypeName.DATE && SqlTypeName.DATETIME_TYPES.contains(name);
    }
  }
}
