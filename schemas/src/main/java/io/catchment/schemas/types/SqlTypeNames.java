package io.catchment.schemas.types;

import static java.util.Locale.ROOT;

import io.catchment.schemas.types.SqlType.Family;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The names of the built-in types, for both a column's declaration and a cast. */
public final class SqlTypeNames {
  /** {@code FLOAT(p)} is a REAL up to this many bits. */
  private static final int REAL_BITS = 24;

  private static final Map<String, SqlType> TYPES = new LinkedHashMap<>();

  static {
    spell(SqlType.BOOLEAN, "BOOLEAN", "BOOL");
    spell(SqlType.INTEGER, "INT", "INTEGER", "SMALLINT", "TINYINT", "MEDIUMINT", "INT2", "INT4");
    spell(SqlType.INTEGER, "SERIAL");
    spell(SqlType.BIGINT, "BIGINT", "INT8", "LONG", "BIGSERIAL");
    spell(SqlType.NUMERIC, "DECIMAL", "NUMERIC", "DEC");
    spell(SqlType.DOUBLE, "DOUBLE", "DOUBLE PRECISION", "FLOAT", "FLOAT8");
    spell(SqlType.REAL, "REAL", "FLOAT4");
    spell(SqlType.TEXT, "STRING", "TEXT");
    spell(SqlType.VARCHAR, "VARCHAR", "CHARACTER VARYING", "CHAR VARYING");
    spell(SqlType.CHAR, "CHAR", "CHARACTER", "BPCHAR");
    spell(SqlType.CITEXT, "CITEXT");
    spell(SqlType.UUID, "UUID");
    spell(SqlType.JSON, "JSON");
    spell(SqlType.JSONB, "JSONB");
    spell(SqlType.INTERVAL, "INTERVAL");
    spell(SqlType.BYTEA, "BYTES", "BYTEA", "BINARY", "VARBINARY", "BLOB");
    spell(SqlType.DATE, "DATE");
    spell(SqlType.TIME, "TIME", "TIME WITHOUT TIME ZONE");
    spell(SqlType.TIMESTAMP, "TIMESTAMP", "DATETIME", "TIMESTAMP WITHOUT TIME ZONE");
    spell(SqlType.TIMESTAMPTZ, "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE");
    spell(SqlType.TIMESTAMPTZ, "TIMESTAMP WITH LOCAL TIME ZONE", "TIMESTAMP_LTZ");
  }

  private SqlTypeNames() {}

  public static Set<String> all() {
    return Collections.unmodifiableSet(TYPES.keySet());
  }

  /**
   * The type of this name, whose words are parted by single spaces, with the numbers that follow it
   * in parentheses.
   *
   * @throws IllegalArgumentException if the numbers are out of range
   */
  public static Optional<SqlType> find(String name, List<Integer> modifiers) {
    String upper = name.toUpperCase(ROOT);
    if (upper.equals("FLOAT") && modifiers.size() == 1 && modifiers.get(0) <= REAL_BITS) {
      return Optional.of(SqlType.REAL);
    }
    return Optional.ofNullable(TYPES.get(upper))
        .map(type -> modifiers.isEmpty() ? type : modified(type, modifiers));
  }

  /** MySQL writes a width after other types too, as in {@code INT(11)}. It means nothing. */
  private static SqlType modified(SqlType type, List<Integer> modifiers) {
    int first = modifiers.get(0);
    if (type.is(Family.NUMERIC)) {
      return SqlType.of(ColumnType.decimal(first, modifiers.size() > 1 ? modifiers.get(1) : 0));
    } else if (type.stored().hasTimeOfDay()) {
      return SqlType.of(new ColumnType(type.stored().kind(), first, 0));
    }
    return type.is(Family.VARCHAR) || type.is(Family.CHAR) ? type.withLength(first) : type;
  }

  private static void spell(SqlType type, String... names) {
    Stream.of(names).forEach(name -> TYPES.put(name, type));
  }
}
