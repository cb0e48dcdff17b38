package io.catchment.schemas.types;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.catchment.schemas.types.ColumnType.Kind;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type as SQL sees it, which decides what operators mean. Many are stored and published alike: an
 * enum, a uuid, an interval and an array are all held as their text.
 *
 * @param stored how a row holds its values
 * @param length of a CHAR or VARCHAR; 0 if there is no limit
 * @param name of an ENUM, if it has one, or of an OTHER type
 * @param labels of an ENUM, in order
 * @param element of an ARRAY
 * @param collation MySQL's, of text; empty if it is compared by code point
 */
public record SqlType(
    Family family,
    ColumnType stored,
    int length,
    String name,
    List<String> labels,
    @Nullable SqlType element,
    String collation)
    implements Serializable {

  /** A type without its precision, length or other details. */
  public enum Family {
    /** A quoted constant or NULL, which takes the type that its place asks for. */
    UNKNOWN,
    BOOLEAN,
    INTEGER,
    BIGINT,
    NUMERIC,
    /** Stored as the DOUBLE nearest to its shortest decimal form, so 0.1 is published as 0.1. */
    REAL,
    DOUBLE,
    TEXT,
    VARCHAR,
    /** Stored without its trailing spaces. */
    CHAR,
    CITEXT,
    /** Stored in lower case, with hyphens. */
    UUID,
    ENUM,
    JSON,
    JSONB,
    /** Stored as PostgreSQL prints it, such as <code>{1,2}</code>. */
    ARRAY,
    /** Stored in ISO 8601, such as {@code P1DT2H}. */
    INTERVAL,
    BYTEA,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    /** A database's type of which only the text is known, such as {@code inet}. */
    OTHER
  }

  public static final SqlType UNKNOWN = asText(Family.UNKNOWN);
  public static final SqlType BOOLEAN = of(ColumnType.BOOLEAN);
  public static final SqlType INTEGER = of(ColumnType.INT);
  public static final SqlType BIGINT = of(ColumnType.BIGINT);
  public static final SqlType NUMERIC = of(ColumnType.NUMERIC);
  public static final SqlType REAL = plain(Family.REAL, ColumnType.DOUBLE);
  public static final SqlType DOUBLE = of(ColumnType.DOUBLE);
  public static final SqlType TEXT = of(ColumnType.STRING);
  public static final SqlType VARCHAR = asText(Family.VARCHAR);
  public static final SqlType CHAR = asText(Family.CHAR);
  public static final SqlType CITEXT = asText(Family.CITEXT);
  public static final SqlType UUID = asText(Family.UUID);
  public static final SqlType JSON = asText(Family.JSON);
  public static final SqlType JSONB = asText(Family.JSONB);
  public static final SqlType INTERVAL = asText(Family.INTERVAL);
  public static final SqlType BYTEA = of(ColumnType.BYTES);
  public static final SqlType DATE = of(ColumnType.DATE);
  public static final SqlType TIME = of(new ColumnType(Kind.TIME, ColumnType.MICROS, 0));
  public static final SqlType TIMESTAMP = of(new ColumnType(Kind.TIMESTAMP, ColumnType.MICROS, 0));
  public static final SqlType TIMESTAMPTZ =
      of(new ColumnType(Kind.TIMESTAMPTZ, ColumnType.MICROS, 0));

  public SqlType {
    labels = List.copyOf(labels);
  }

  /** The type that means no more than how it is stored. */
  public static SqlType of(ColumnType stored) {
    return plain(
        switch (stored.kind()) {
          case BOOLEAN -> Family.BOOLEAN;
          case INT -> Family.INTEGER;
          case BIGINT -> Family.BIGINT;
          case DECIMAL, NUMERIC -> Family.NUMERIC;
          case DOUBLE -> Family.DOUBLE;
          case STRING -> Family.TEXT;
          case BYTES -> Family.BYTEA;
          case DATE -> Family.DATE;
          case TIME -> Family.TIME;
          case TIMESTAMP -> Family.TIMESTAMP;
          case TIMESTAMPTZ -> Family.TIMESTAMPTZ;
        },
        stored);
  }

  public static SqlType enumeration(String name, List<String> labels) {
    return new SqlType(Family.ENUM, ColumnType.STRING, 0, name, labels, null, "");
  }

  public static SqlType other(String name) {
    return new SqlType(Family.OTHER, ColumnType.STRING, 0, name, List.of(), null, "");
  }

  /** An array of this type. As in PostgreSQL, that of an array is the same type. */
  public SqlType array() {
    return is(Family.ARRAY)
        ? this
        : new SqlType(Family.ARRAY, ColumnType.STRING, 0, "", List.of(), this, "");
  }

  public SqlType withLength(int characters) {
    return new SqlType(family, stored, characters, name, labels, element, collation);
  }

  public SqlType withCollation(String other) {
    return new SqlType(family, stored, length, name, labels, element, other);
  }

  public boolean is(Family other) {
    return family == other;
  }

  /** Whether it is TEXT, VARCHAR, CHAR or CITEXT. */
  public boolean isText() {
    return is(Family.TEXT) || is(Family.VARCHAR) || is(Family.CHAR) || is(Family.CITEXT);
  }

  public boolean isNumber() {
    return stored.isNumber();
  }

  /** Only of an ARRAY. */
  public SqlType elementType() {
    return requireNonNull(element);
  }

  /** As a pipeline file declares it. */
  @Override
  public String toString() {
    String type =
        switch (family) {
          case ARRAY -> element + "[]";
          case ENUM ->
              labels.stream()
                  .map(SqlType::quoted)
                  .collect(joining(", ", name.isEmpty() ? "ENUM(" : "ENUM " + name + "(", ")"));
          case OTHER -> "OTHER(" + quoted(name) + ")";
          case VARCHAR, CHAR -> family + (length == 0 ? "" : "(" + length + ")");
          case UNKNOWN, REAL, CITEXT, UUID, JSON, JSONB, INTERVAL -> family.name();
          default -> stored.toString();
        };
    return collation.isEmpty() ? type : type + " COLLATE " + collation;
  }

  private static String quoted(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static SqlType asText(Family family) {
    return plain(family, ColumnType.STRING);
  }

  private static SqlType plain(Family family, ColumnType stored) {
    return new SqlType(family, stored, 0, "", List.of(), null, "");
  }
}
