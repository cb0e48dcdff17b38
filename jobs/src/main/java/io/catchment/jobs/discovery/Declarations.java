package io.catchment.jobs.discovery;

import io.catchment.jobs.jdbc.Product;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.types.ColumnType;
import java.sql.Types;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What the types of each kind of database are declared as. */
final class Declarations {
  /** For a decimal with no stated precision. Holds the quotients that PostgreSQL gives. */
  private static final String ANY_DECIMAL = "DECIMAL(60,20)";

  /**
   * A column's type, as the driver describes it.
   *
   * @param code one of {@link Types}
   */
  record Described(String name, int code, int precision, int scale) {}

  private Declarations() {}

  /** The type that holds every value of the column, as a pipeline file spells it. */
  static Optional<String> of(Product product, Described type) {
    String name = Names.fold(type.name());
    return Optional.ofNullable(
        switch (product) {
          case POSTGRESQL -> postgres(name, type);
          case MYSQL -> mysql(name, type);
          case SQLITE -> sqlite(name, type);
          case OTHER -> standard(type);
        });
  }

  private static @Nullable String postgres(String name, Described type) {
    return switch (name) {
      case "bool" -> "BOOLEAN";
      case "int2", "int4", "smallserial", "serial" -> "INT";
      case "int8", "bigserial", "oid" -> "BIGINT";
      // The driver gives a negative scale as it is stored, in 11 bits.
      case "numeric" -> decimal(type.precision(), ((type.scale() & 0x7ff) ^ 0x400) - 0x400);
      case "float4", "float8" -> "DOUBLE";
      case "bytea" -> "BYTES";
      case "date", "time", "timestamp", "timestamptz" -> name.toUpperCase(Locale.ROOT);
      case "bpchar" -> "CHAR";
      case "money", "_money" -> null;
      default -> "STRING";
    };
  }

  private static @Nullable String mysql(String name, Described type) {
    boolean unsigned = name.contains("unsigned");
    return switch (StringUtils.substringBefore(name, " ")) {
      case "tinyint", "smallint", "mediumint", "year" -> "INT";
      case "int", "integer" -> unsigned ? "BIGINT" : "INT";
      case "bigint" -> unsigned ? decimal(20, 0) : "BIGINT";
      case "bit" ->
          type.precision() == 1 ? "BOOLEAN" : type.precision() < 64 ? "BIGINT" : decimal(20, 0);
      case "decimal" -> decimal(type.precision(), type.scale());
      case "float", "double" -> "DOUBLE";
      case "char" -> "CHAR";
      case "varchar", "tinytext", "text", "mediumtext", "longtext", "enum", "set", "json" ->
          "STRING";
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> "BYTES";
      case "date", "time" -> name.toUpperCase(Locale.ROOT);
      case "datetime" -> "TIMESTAMP";
      case "timestamp" -> "TIMESTAMPTZ";
      default -> null;
    };
  }

  /** Any name is a type there. The usual ones keep their meaning, the rest go by affinity. */
  private static String sqlite(String name, Described type) {
    return switch (name) {
      case "bool", "boolean" -> "BOOLEAN";
      case "date", "time", "timestamp", "timestamptz" -> name.toUpperCase(Locale.ROOT);
      case "datetime" -> "TIMESTAMP";
      // The driver adds the scale to the precision.
      case "decimal", "numeric" -> decimal(type.precision() - type.scale(), type.scale());
      default -> {
        if (name.contains("int")) {
          yield "BIGINT";
        } else if (name.contains("blob")) {
          yield "BYTES";
        }
        yield name.matches(".*(real|floa|doub).*") ? "DOUBLE" : "STRING";
      }
    };
  }

  private static @Nullable String standard(Described type) {
    String digits = type.scale() > ColumnType.MICROS ? "(" + ColumnType.NANOS + ")" : "";
    return switch (type.code()) {
      case Types.BOOLEAN, Types.BIT -> "BOOLEAN";
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> "INT";
      case Types.BIGINT -> "BIGINT";
      case Types.DECIMAL, Types.NUMERIC -> decimal(type.precision(), type.scale());
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> "DOUBLE";
      case Types.CHAR, Types.NCHAR -> "CHAR";
      case Types.VARCHAR,
          Types.NVARCHAR,
          Types.LONGVARCHAR,
          Types.LONGNVARCHAR,
          Types.CLOB,
          Types.NCLOB ->
          "STRING";
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> "BYTES";
      case Types.DATE -> "DATE";
      case Types.TIME -> "TIME" + digits;
      case Types.TIMESTAMP -> "TIMESTAMP" + digits;
      case Types.TIMESTAMP_WITH_TIMEZONE -> "TIMESTAMPTZ" + digits;
      default -> null;
    };
  }

  private static String decimal(int precision, int scale) {
    int digits = Math.max(precision - Math.min(scale, 0), scale);
    return precision <= 0 || digits > ColumnType.MAX_DECIMAL_PRECISION
        ? ANY_DECIMAL
        : ColumnType.decimal(digits, Math.max(scale, 0)).toString();
  }
}
