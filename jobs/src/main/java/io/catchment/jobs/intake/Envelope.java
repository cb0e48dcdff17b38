package io.catchment.jobs.intake;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.catchment.jobs.input.Arrival;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.ColumnType;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One of Debezium's JSON events after another, with or without a schema, read in one pass. */
final class Envelope {
  private static final int MAX_NESTING = 100;

  static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_NESTING)
                  .maxStringLength(Arrival.MAX_EVENT_BYTES)
                  .maxNumberLength(2 * ColumnType.MAX_DECIMAL_PRECISION)
                  .build())
          .build();

  private static final List<String> SOURCE_FIELDS = List.of("db", "schema", "table", "ts_ms");
  private static final int COMMIT_TIME = 3;
  private static final long LAST_MILLI = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();

  /** Fields that only transaction markers and schema changes have. */
  private static final Set<String> NO_CHANGE =
      Set.of("event_count", "data_collections", "ddl", "tableChanges");

  /** All that a heartbeat can have. */
  private static final Set<String> HEARTBEAT = Set.of("ts_ms", "ts_us", "ts_ns", "serverName");

  private final Image before;
  private final Image after;
  private final Image source = new Image(new FieldNames(SOURCE_FIELDS));
  private final Encodings encodings;
  private final RowWriter writer = new RowWriter();
  private @Nullable String op;
  private boolean marker;
  private boolean foreign;

  Envelope(FieldNames names) {
    before = new Image(names);
    after = new Image(names);
    encodings = new Encodings(names);
  }

  /** Turns to a change event. */
  void parse(byte[] event) {
    parse(event, this::readEvent);
  }

  /**
   * Turns to a record's key, which becomes {@link #before}. A bare value is the field {@code only}.
   */
  void parseKey(byte[] key, String only) {
    parse(key, (parser, json) -> readKey(parser, json, only));
  }

  private interface Reading {
    void read(JsonParser parser, byte[] json) throws IOException;
  }

  private void parse(byte[] json, Reading reading) {
    before.reset(json);
    after.reset(json);
    source.reset(json);
    encodings.clear();
    op = null;
    marker = false;
    foreign = false;
    try (JsonParser parser = JSON.createParser(json)) {
      parser.nextToken();
      reading.read(parser, json);
      if (parser.nextToken() != null) {
        throw new BadValue(
            "not valid JSON: there is more after the first value. Write one event a line");
      }
    } catch (StreamConstraintsException e) {
      throw new BadValue(
          "the JSON is past a limit: " + e.getOriginalMessage().replaceFirst(", from `.*`", ""));
    } catch (JsonProcessingException e) {
      throw new BadValue(
          "not valid JSON: "
              + e.getOriginalMessage()
                  .replaceFirst("(?s) \\((start marker|for \\w+ starting).*", ""));
    } catch (IOException e) {
      throw new BadValue("not valid JSON: " + e.getMessage());
    }
  }

  private void readEvent(JsonParser parser, byte[] json) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      foreign = parser.currentToken() != null && parser.currentToken() != JsonToken.VALUE_NULL;
      parser.skipChildren();
      return;
    }
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken token = parser.nextToken();
      switch (name) {
        case "before" -> before.read(parser);
        case "after" -> after.read(parser);
        case "source" -> source.read(parser);
        case "payload" -> readEvent(parser, json);
        case "schema" -> encodings.read(parser, json);
        case "op" -> op = token == JsonToken.VALUE_NULL ? null : parser.getText();
        default -> {
          marker |=
              NO_CHANGE.contains(name)
                  || (name.equals("status") && List.of("BEGIN", "END").contains(parser.getText()));
          foreign |= !HEARTBEAT.contains(name);
        }
      }
      parser.skipChildren();
    }
  }

  private void readKey(JsonParser parser, byte[] json, String only) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      before.note(only, parser);
      return;
    }
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      boolean nested = parser.nextToken() == JsonToken.START_OBJECT;
      if (nested && name.equals("payload")) {
        before.read(parser);
      } else if (nested && name.equals("schema")) {
        encodings.read(parser, json);
      } else {
        before.note(name, parser);
      }
    }
  }

  /** The operation: c, r, u, d, t or an unknown one. Null for an event that is no change. */
  @Nullable String op() {
    if (op == null && (before.isPresent() || after.isPresent() || (foreign && !marker))) {
      throw new BadValue("the JSON has no \"op\", so it is not a Debezium change event");
    }
    return "m".equals(op) ? null : op;
  }

  Image before() {
    return before;
  }

  Image after() {
    return after;
  }

  Encodings encodings() {
    return encodings;
  }

  /** The database, schema and table that the event names, each of them NULL if it does not. */
  Row physicalTable() {
    writer.truncate(0);
    for (int slot = 0; slot < COMMIT_TIME; slot++) {
      if (source.token(slot) == JsonToken.VALUE_STRING) {
        source.copyString(slot, writer);
      } else {
        writer.nothing();
      }
    }
    return writer.build();
  }

  /** In milliseconds; 0 if the event gives none. */
  long commitTime() {
    long time = source.shortInteger(COMMIT_TIME);
    return time > 0 && time <= LAST_MILLI ? time : 0;
  }
}
