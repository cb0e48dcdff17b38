package io.catchment.jobs.intake;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.json.Json;
import io.catchment.schemas.rows.Row;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an event's schema envelope says about the encoding of each wanted field. */
final class Encodings {
  private static final int MOST_REMEMBERED = 1000;

  /**
   * A field's logical type.
   *
   * @param name the last part of its name, such as {@code MicroTimestamp}; empty if it has none
   */
  record Encoding(String name, int scale) {}

  private final FieldNames names;
  private final Map<Row, Map<Integer, Encoding>> bySchema = new HashMap<>();
  private Map<Integer, Encoding> current = Map.of();

  Encodings(FieldNames names) {
    this.names = names;
  }

  void clear() {
    current = Map.of();
  }

  /** Null if the event has no schema for the field. */
  @Nullable Encoding of(int slot) {
    return current.get(slot);
  }

  /** Turns to the schema at which the parser stands. Each distinct one is parsed once. */
  void read(JsonParser parser, byte[] json) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      return;
    }
    int start = (int) parser.currentTokenLocation().getByteOffset();
    parser.skipChildren();
    Row schema =
        new Row(Arrays.copyOfRange(json, start, (int) parser.currentLocation().getByteOffset()));
    Map<Integer, Encoding> known = bySchema.get(schema);
    if (known == null) {
      if (bySchema.size() == MOST_REMEMBERED) {
        bySchema.clear();
      }
      known = new HashMap<>();
      collect(Json.MAPPER.readTree(schema.bytes()), known);
      bySchema.put(schema, known);
    }
    current = known;
  }

  /** An event's schema has the row's fields under before and after; a key's has them at the top. */
  private void collect(JsonNode struct, Map<Integer, Encoding> encodings) {
    List<JsonNode> images =
        struct
            .path("fields")
            .valueStream()
            .filter(
                field ->
                    field.has("fields") && field.path("field").asText().matches("before|after"))
            .toList();
    for (JsonNode image : images.isEmpty() ? List.of(struct) : images) {
      for (JsonNode field : image.path("fields")) {
        String name = field.path("name").asText();
        encodings.put(
            names.slotOf(field.path("field").asText()),
            new Encoding(
                name.substring(name.lastIndexOf('.') + 1),
                field.path("parameters").path("scale").asInt()));
      }
    }
  }
}
