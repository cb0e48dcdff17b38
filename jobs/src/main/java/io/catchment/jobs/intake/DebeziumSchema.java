package io.catchment.jobs.intake;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.intake.Encoding.Meaning;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads encodings from the schema that Kafka Connect puts in an event's envelope. */
final class DebeziumSchema {
  private DebeziumSchema() {}

  static Encodings encodings(FieldNames names) {
    return new Encodings(names, Encoding.UNSAID, DebeziumSchema::describe);
  }

  /** An event's schema has the row's fields under before and after; a key's has them at the top. */
  private static Map<String, Encoding> describe(JsonNode struct) {
    List<JsonNode> images =
        struct
            .path("fields")
            .valueStream()
            .filter(
                field ->
                    field.has("fields") && field.path("field").asText().matches("before|after"))
            .toList();
    Map<String, Encoding> encodings = new LinkedHashMap<>();
    for (JsonNode image : images.isEmpty() ? List.of(struct) : images) {
      image.path("fields").forEach(f -> encodings.put(f.path("field").asText(), encoding(f)));
    }
    return encodings;
  }

  /** Debezium's and Connect's types of one name mean the same, so the package does not matter. */
  private static Encoding encoding(JsonNode field) {
    String name = field.path("name").asText("");
    JsonNode parameters = field.path("parameters");
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "" -> unnamed(field.path("type").asText(), parameters);
      case "Decimal" -> new Encoding(Meaning.DECIMAL, parameters.path("scale").asInt());
      case "Bits" -> new Encoding(Meaning.BITS, parameters.path("length").asInt());
      case "Date" -> new Encoding(Meaning.DAYS);
      case "Time" -> new Encoding(Meaning.TIME, 3);
      case "MicroTime" -> new Encoding(Meaning.TIME, 6);
      case "NanoTime" -> new Encoding(Meaning.TIME, 9);
      case "MicroDuration" -> new Encoding(Meaning.DURATION, 6);
      case "NanoDuration" -> new Encoding(Meaning.DURATION, 9);
      case "Timestamp" -> new Encoding(Meaning.TIMESTAMP, 3);
      case "MicroTimestamp" -> new Encoding(Meaning.TIMESTAMP, 6);
      case "NanoTimestamp" -> new Encoding(Meaning.TIMESTAMP, 9);
      case "IsoDate", "IsoTime", "IsoTimestamp" -> new Encoding(Meaning.ISO);
      case "VariableScaleDecimal",
          "StructuredDate",
          "StructuredTime",
          "StructuredDuration",
          "StructuredTimestamp",
          "StructuredZonedTime",
          "StructuredZonedTimestamp" ->
          new Encoding(Meaning.PARTS);
      default ->
          new Encoding(
              field.path("type").asText().equals("bytes") ? Meaning.BYTES : Meaning.LITERAL);
    };
  }

  private static Encoding unnamed(String type, JsonNode parameters) {
    return switch (type) {
      case "bytes" -> new Encoding(Meaning.BYTES);
      case "string" -> new Encoding(Meaning.TEXT);
      default ->
          parameters
                  .path("__debezium.source.column.type")
                  .asText()
                  .matches("(BIGINT|INT8) UNSIGNED.*")
              ? new Encoding(Meaning.UNSIGNED)
              : Encoding.PLAIN;
    };
  }
}
