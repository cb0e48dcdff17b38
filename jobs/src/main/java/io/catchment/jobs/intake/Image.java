package io.catchment.jobs.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.BadValue;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One JSON object in an event, such as the row after the change. Notes only where the wanted values
 * start, so that an event that is dropped is never decoded.
 */
final class Image {
  private final FieldNames names;
  private final @Nullable JsonToken[] tokens;
  private final int[] starts;
  private byte[] json = new byte[0];
  private boolean present;

  Image(FieldNames names) {
    this.names = names;
    this.tokens = new JsonToken[names.size()];
    this.starts = new int[names.size()];
  }

  /** Forgets the last object, and turns to another event. */
  void reset(byte[] event) {
    json = event;
    present = false;
    Arrays.fill(tokens, null);
  }

  /** Reads the value at which the parser stands, if it is an object. */
  void read(JsonParser parser) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      parser.skipChildren();
      return;
    }
    present = true;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      note(name, parser);
    }
  }

  /** Notes the value at which the parser stands as the field {@code name}, and skips it. */
  void note(String name, JsonParser parser) throws IOException {
    present = true;
    int slot = names.slotOf(name);
    if (slot != FieldNames.UNWANTED && (tokens[slot] == null || names.isSpelled(slot, name))) {
      tokens[slot] = parser.currentToken();
      starts[slot] = (int) parser.currentTokenLocation().getByteOffset();
    }
    parser.skipChildren();
  }

  boolean isPresent() {
    return present;
  }

  /** Null if the object has no such field. */
  @Nullable JsonToken token(int slot) {
    return tokens[slot];
  }

  boolean isNull(int slot) {
    return tokens[slot] == null || tokens[slot] == JsonToken.VALUE_NULL;
  }

  /** Appends a string's UTF-8 as one field. */
  void copyString(int slot, RowWriter target) {
    int end = plainEnd(slot);
    if (end >= 0) {
      target.bytes(json, starts[slot] + 1, end);
    } else {
      target.value(text(slot));
    }
  }

  /** Whether the value is a string that starts with {@code prefix}, which must be plain ASCII. */
  boolean startsWith(int slot, byte[] prefix) {
    int from = starts[slot] + 1;
    return tokens[slot] == JsonToken.VALUE_STRING
        && Arrays.equals(
            json, from, Math.min(json.length, from + prefix.length), prefix, 0, prefix.length);
  }

  /** The value of an integer of up to 18 digits; else {@link Long#MIN_VALUE}. */
  long shortInteger(int slot) {
    if (tokens[slot] != JsonToken.VALUE_NUMBER_INT) {
      return Long.MIN_VALUE;
    }
    boolean negative = json[starts[slot]] == '-';
    int first = starts[slot] + (negative ? 1 : 0);
    long number = 0;
    int at = first;
    for (; at < json.length && json[at] >= '0' && json[at] <= '9'; at++) {
      number = 10 * number + (json[at] - '0');
    }
    return at - first > 18 ? Long.MIN_VALUE : negative ? -number : number;
  }

  /** A string's content, or any other value as it is written. */
  String text(int slot) {
    int start = starts[slot];
    JsonToken token = requireNonNull(tokens[slot]);
    if (token.isNumeric() || token.isBoolean()) {
      int end = start;
      while (end < json.length && json[end] > ' ' && json[end] != ',' && json[end] != '}') {
        end++;
      }
      return new String(json, start, end - start, UTF_8);
    }
    int plainEnd = token == JsonToken.VALUE_STRING ? plainEnd(slot) : -1;
    if (plainEnd >= 0) {
      return new String(json, start + 1, plainEnd - start - 1, UTF_8);
    }
    try (JsonParser parser = Envelope.JSON.createParser(json, start, json.length - start)) {
      if (parser.nextToken() == JsonToken.VALUE_STRING) {
        return wellFormed(parser.getText());
      }
      parser.skipChildren();
      return new String(json, start, (int) parser.currentLocation().getByteOffset(), UTF_8);
    } catch (IOException e) {
      throw new BadValue("is not valid JSON");
    }
  }

  /** Where a string of unescaped ASCII ends; -1 for any other string. */
  private int plainEnd(int slot) {
    int at = starts[slot] + 1;
    while (json[at] != '"' && json[at] != '\\' && json[at] >= 0) {
      at++;
    }
    return json[at] == '"' ? at : -1;
  }

  private static String wellFormed(String text) {
    if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw new BadValue("is not valid Unicode: it has half of a surrogate pair");
    }
    return text;
  }
}
