package io.catchment.jobs.config;

import static java.util.Locale.ROOT;
import static java.util.Objects.requireNonNullElse;

import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ColumnType.Kind;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The spellings of column types. */
final class TypeNames {
  private static final Pattern TYPE =
      Pattern.compile(
          "([A-Z][A-Z0-9 ]*?) ?(?:\\( ?(\\d{1,9}) ?(?:, ?(\\d{1,9}) ?)?\\))?( WITH.*)?");
  private static final Set<String> PADDED = Set.of("CHAR", "CHARACTER", "BPCHAR");
  private static final Map<String, Kind> KINDS = new LinkedHashMap<>();

  static {
    spell(Kind.BOOLEAN, "BOOL");
    spell(Kind.INT, "INTEGER", "SMALLINT", "TINYINT", "MEDIUMINT", "INT2", "INT4", "SERIAL");
    spell(Kind.BIGINT, "INT8", "LONG", "BIGSERIAL");
    spell(Kind.DECIMAL, "NUMERIC", "DEC");
    spell(Kind.DOUBLE, "DOUBLE PRECISION", "FLOAT", "REAL", "FLOAT4", "FLOAT8");
    spell(Kind.STRING, "TEXT", "VARCHAR", "CHARACTER VARYING", "CHAR", "CHARACTER", "BPCHAR");
    spell(Kind.STRING, "UUID", "JSON", "JSONB");
    spell(Kind.BYTES, "BYTEA", "BINARY", "VARBINARY", "BLOB");
    spell(Kind.DATE);
    spell(Kind.TIME, "TIME WITHOUT TIME ZONE");
    spell(Kind.TIMESTAMP, "DATETIME", "TIMESTAMP WITHOUT TIME ZONE");
    spell(
        Kind.TIMESTAMPTZ,
        "TIMESTAMP WITH TIME ZONE",
        "TIMESTAMP WITH LOCAL TIME ZONE",
        "TIMESTAMP_LTZ");
  }

  /** A declared type, and whether its values come padded with spaces. */
  record Declared(ColumnType type, boolean padded) {}

  private TypeNames() {}

  private static void spell(Kind kind, String... others) {
    KINDS.put(kind.name(), kind);
    Stream.of(others).forEach(name -> KINDS.put(name, kind));
  }

  static Declared read(Setting column) {
    String text = column.text().strip().toUpperCase(ROOT).replaceAll("\\s+", " ");
    String subject = "column \"" + column.key() + "\": ";
    if (text.contains("(") && !text.contains(")")) {
      throw column.mistake(
          subject + "inside { }, a type with a comma needs quotes: \"DECIMAL(10,2)\".");
    }
    Matcher parts = TYPE.matcher(text);
    String name = parts.matches() ? parts.group(1) + requireNonNullElse(parts.group(4), "") : text;
    Kind kind = KINDS.get(name);
    if (kind == null) {
      throw column.mistake(
          subject
              + "there is no type \""
              + column.text()
              + "\". "
              + Names.suggest(name, KINDS.keySet()));
    }
    String precision = parts.matches() ? parts.group(2) : null;
    String scale = parts.matches() ? parts.group(3) : null;
    if (kind == Kind.DECIMAL && precision == null) {
      throw column.mistake(
          subject + "give " + name + " its digits and decimals, such as \"DECIMAL(18,4)\".");
    }
    try {
      ColumnType type =
          switch (kind) {
            case DECIMAL -> ColumnType.decimal(number(precision, 0), number(scale, 0));
            case TIME, TIMESTAMP, TIMESTAMPTZ ->
                new ColumnType(kind, number(precision, ColumnType.MICROS), 0);
            default -> new ColumnType(kind, 0, 0);
          };
      return new Declared(type, PADDED.contains(name));
    } catch (IllegalArgumentException e) {
      throw column.mistake(subject + e.getMessage() + ".");
    }
  }

  private static int number(@Nullable String digits, int otherwise) {
    return digits == null ? otherwise : Integer.parseInt(digits);
  }
}
