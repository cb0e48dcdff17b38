package io.catchment.jobs.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import io.catchment.jobs.input.Arrival;
import io.catchment.schemas.pipeline.DeclaredValues;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ColumnType.Kind;
import io.catchment.schemas.types.SqlType;
import io.catchment.schemas.types.SqlType.Family;
import org.apache.commons.lang3.StringUtils;

/** Reads one column of a table from the events of one input. */
final class ColumnReader {
  private static final int LONGEST_QUOTE = 200;

  /** What a row spends on the length of a value near the limit. */
  private static final int LENGTH_BYTES = 4;

  private final Column column;
  private final ColumnType type;
  private final int slot;
  private final boolean wholeText;
  private final boolean uuid;
  private final ValueDecoder decoder;

  ColumnReader(Table table, Column column, int slot, Input input) {
    SqlType declared = table.sqlType(column);
    this.column = column;
    this.type = column.type();
    this.slot = slot;
    this.uuid = declared.is(Family.UUID);
    this.wholeText = type.kind() == Kind.STRING && !uuid && !declared.is(Family.CHAR);
    this.decoder = new ValueDecoder(declared, table.unsaidUnits().contains(column.name()), input);
  }

  String name() {
    return column.name();
  }

  int slot() {
    return slot;
  }

  boolean isMissing(Image image) {
    return image.token(slot) == null;
  }

  boolean isNull(Image image) {
    return image.isNull(slot);
  }

  boolean isUnchanged(Image image) {
    return image.isUnchanged(slot);
  }

  /** The JSON of a value that is there, without any quotes around it. */
  String written(Image image) {
    return StringUtils.unwrap(new String(image.written(slot), UTF_8), '"');
  }

  /** Appends the value to a row, and says whether it is other than NULL. */
  boolean read(Image image, RowWriter row) {
    return read(image, row, false);
  }

  /** Likewise, in the form that all equal values have in a key. */
  boolean readKey(Image image, RowWriter key) {
    return read(image, key, true);
  }

  private boolean read(Image image, RowWriter row, boolean inKey) {
    JsonToken token = image.token(slot);
    if (token == null || token == JsonToken.VALUE_NULL) {
      row.nothing();
      return false;
    }
    Encoding encoding = image.encoding(slot);
    int start = row.size();
    String text = null;
    boolean present = true;
    try {
      if (!encoding.isVerbatim() || !copy(token, image, row)) {
        text = image.text(slot);
        Object value = decoder.decode(token, text, encoding);
        row.value(inKey && value != null ? DeclaredValues.inKey(value) : value);
        present = value != null;
      }
      if (row.size() - start > Arrival.MAX_VALUE_BYTES + LENGTH_BYTES) {
        throw new BadValue(
            "is longer than the limit of " + (Arrival.MAX_VALUE_BYTES >> 20) + " MiB");
      }
      return present;
    } catch (BadValue e) {
      String cut = text == null ? "the value" : Rejection.cut(text, LONGEST_QUOTE);
      String shown = text != null && token == JsonToken.VALUE_STRING ? '"' + cut + '"' : cut;
      throw new BadValue("column \"" + column.name() + "\": " + shown + " " + e.reason());
    }
  }

  /** Appends the commonest values straight from the event's bytes, and says whether it could. */
  private boolean copy(JsonToken token, Image image, RowWriter row) {
    if (token == JsonToken.VALUE_STRING && (wholeText || (uuid && image.isCanonicalUuid(slot)))) {
      image.copyString(slot, row);
      return true;
    }
    long number = type.isInteger() ? image.shortInteger(slot) : Image.NO_INTEGER;
    if (number != Image.NO_INTEGER && (type.kind() == Kind.BIGINT || number == (int) number)) {
      row.integer(number);
      return true;
    }
    return false;
  }
}
