package io.catchment.jobs.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.intake.Encodings.Encoding;
import io.catchment.jobs.json.Json;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ColumnType.Kind;
import io.catchment.schemas.types.ValueText;
import io.catchment.schemas.types.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one column of a table from the events of one input. Nothing is rounded, cut or guessed.
 */
final class ColumnReader {
  private static final String UNCHANGED = "__debezium_unavailable_value";
  private static final byte[] UNCHANGED_TEXT = (UNCHANGED + '"').getBytes(UTF_8);
  private static final byte[] UNCHANGED_BYTES =
      (ValueText.of(UNCHANGED.getBytes(UTF_8)) + '"').getBytes(UTF_8);
  private static final int LONGEST_QUOTE = 200;

  private final Column column;
  private final ColumnType type;
  private final int slot;
  private final boolean padded;
  private final boolean base64Decimals;

  ColumnReader(Table table, Column column, int slot, Input input) {
    this.column = column;
    this.type = column.type();
    this.slot = slot;
    this.padded = table.padded().contains(column.name());
    this.base64Decimals = input.base64Decimals();
  }

  String name() {
    return column.name();
  }

  boolean isMissing(Image image) {
    return image.token(slot) == null;
  }

  boolean isNull(Image image) {
    return image.isNull(slot);
  }

  /** Whether the value is Debezium's placeholder for a large one that did not change. */
  boolean isUnchanged(Image image) {
    return image.startsWith(slot, UNCHANGED_TEXT) || image.startsWith(slot, UNCHANGED_BYTES);
  }

  /** Appends the value to a row. */
  void read(Image image, Encodings encodings, RowWriter row) {
    JsonToken token = image.token(slot);
    Encoding encoding = encodings.of(slot);
    boolean plain = encoding == null || encoding.name().isEmpty();
    String text = null;
    try {
      long number = type.isInteger() ? image.shortInteger(slot) : Long.MIN_VALUE;
      if (token == null || token == JsonToken.VALUE_NULL) {
        row.nothing();
      } else if (plain
          && token == JsonToken.VALUE_STRING
          && type.kind() == Kind.STRING
          && !padded) {
        image.copyString(slot, row);
      } else if (number != Long.MIN_VALUE
          && (type.kind() == Kind.BIGINT || number == (int) number)) {
        row.integer(number);
      } else {
        text = image.text(slot);
        row.value(decode(token, text, encoding));
      }
    } catch (BadValue e) {
      String shown =
          text == null
              ? "the value"
              : Rejection.cut(
                  token == JsonToken.VALUE_STRING ? '"' + text + '"' : text, LONGEST_QUOTE);
      throw new BadValue("column \"" + column.name() + "\": " + shown + " " + e.reason());
    }
  }

  private Object decode(JsonToken token, String text, @Nullable Encoding encoding) {
    if (token.isStructStart()) {
      return convert(variableScaleDecimal(text));
    }
    String logical = encoding == null ? "" : encoding.name();
    if (token == JsonToken.VALUE_STRING) {
      if (encoding != null && logical.equals("Decimal")) {
        return convert(unscaled(text, encoding.scale()));
      }
      return encoding == null && type.kind() == Kind.DECIMAL ? decimal(text) : fromText(text);
    }
    if (token.isNumeric() && !type.isNumber()) {
      Object time = TimeNumbers.bySchema(logical, text);
      if (time != null) {
        return convert(time);
      } else if (type.hasTimeOfDay() || type.kind() == Kind.DATE) {
        return TimeNumbers.byDeclaration(type, text);
      }
    }
    if (type.kind() == Kind.BYTES) {
      throw new BadValue("is not base64");
    }
    return fromText(text);
  }

  private Object fromText(String text) {
    int end = text.length();
    while (padded && end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return ValueText.parse(text.substring(0, end), type);
  }

  private Object decimal(String text) {
    if (base64Decimals) {
      return convert(unscaled(text, type.scale()));
    }
    try {
      return fromText(text);
    } catch (BadValue e) {
      boolean base64 =
          text.length() % 4 == 0 && text.matches("[A-Za-z0-9+/]+={0,2}") && !text.matches("\\d+");
      throw base64
          ? new BadValue(e.reason() + ". If it is base64, give the input \"decimals: base64\"")
          : e;
    }
  }

  /** A value that was decoded by its own encoding, as the declared type. */
  private Object convert(Object value) {
    if (value instanceof LocalDateTime moment && type.kind() == Kind.TIMESTAMPTZ) {
      return Values.fit(moment.toInstant(ZoneOffset.UTC), type);
    }
    if (value instanceof LocalDateTime moment
        && type.kind() == Kind.DATE
        && moment.toLocalTime().equals(LocalTime.MIN)) {
      return Values.fit(moment.toLocalDate(), type);
    }
    return ValueText.parse(ValueText.of(value), type);
  }

  private BigDecimal variableScaleDecimal(String text) {
    JsonNode struct = Json.parse(text.getBytes(UTF_8));
    if (!struct.path("scale").isInt() || !struct.path("value").isTextual()) {
      throw new BadValue("is an object or array, which " + type + " cannot hold");
    }
    return unscaled(struct.get("value").asText(), struct.get("scale").asInt());
  }

  private BigDecimal unscaled(String base64, int scale) {
    byte[] bytes = (byte[]) ValueText.parse(base64, ColumnType.BYTES);
    int most = ColumnType.MAX_DECIMAL_PRECISION;
    if (bytes.length == 0 || bytes.length > most || scale > most || scale < -most) {
      throw new BadValue("is out of range for " + type);
    }
    return new BigDecimal(new BigInteger(bytes), scale);
  }
}
