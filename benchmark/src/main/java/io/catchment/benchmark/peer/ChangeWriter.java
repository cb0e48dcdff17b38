package io.catchment.benchmark.peer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/**
 * Writes changes as Catchment does, {@code {"diff":1,"row":{...}}}. Unlike Flink's own JSON formats
 * it builds no tree, and makes no system call for each row.
 */
final class ChangeWriter implements BulkWriter<RowData> {
  private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);

  private final JsonGenerator json;
  private final List<SerializedString> names;
  private final List<LogicalTypeRoot> types;

  private ChangeWriter(RowType type, OutputStream file) throws IOException {
    json = JSON.createGenerator(file);
    names = type.getFieldNames().stream().map(SerializedString::new).toList();
    types = type.getChildren().stream().map(LogicalType::getTypeRoot).toList();
  }

  static Factory<RowData> of(RowType type) {
    return file -> new ChangeWriter(type, file);
  }

  @Override
  public void addElement(RowData change) throws IOException {
    RowKind kind = change.getRowKind();
    json.writeStartObject();
    json.writeNumberField("diff", kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER ? 1 : -1);
    json.writeObjectFieldStart("row");
    for (int column = 0; column < names.size(); column++) {
      json.writeFieldName(names.get(column));
      value(change, column);
    }
    json.writeEndObject();
    json.writeEndObject();
    json.writeRaw('\n');
  }

  private void value(RowData row, int column) throws IOException {
    if (row.isNullAt(column)) {
      json.writeNull();
      return;
    }
    switch (types.get(column)) {
      case INTEGER -> json.writeNumber(row.getInt(column));
      case BIGINT -> json.writeNumber(row.getLong(column));
      case VARCHAR -> {
        byte[] text = row.getString(column).toBytes();
        json.writeUTF8String(text, 0, text.length);
      }
      default -> throw new IllegalArgumentException("no workload has a " + types.get(column));
    }
  }

  @Override
  public void flush() throws IOException {
    json.flush();
  }

  @Override
  public void finish() throws IOException {
    flush();
  }
}
