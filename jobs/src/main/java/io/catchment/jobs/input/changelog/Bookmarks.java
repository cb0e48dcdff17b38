package io.catchment.jobs.input.changelog;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** The one split of a changelog: how far each of its files has been read, by name. */
record Bookmarks(Map<String, Bookmark> files) implements SourceSplit {
  @Override
  public String splitId() {
    return "files";
  }

  /** Four fields for each file: its name and its bookmark. */
  static final class Serializer implements SimpleVersionedSerializer<Bookmarks> {
    private static final int VERSION = 1;

    @Override
    public int getVersion() {
      return VERSION;
    }

    @Override
    public byte[] serialize(Bookmarks split) {
      RowWriter writer = new RowWriter();
      split
          .files()
          .forEach(
              (name, at) ->
                  writer
                      .value(name)
                      .integer(at.bytes())
                      .integer(at.lineEnds())
                      .integer(at.checksum()));
      return writer.build().bytes();
    }

    @Override
    public Bookmarks deserialize(int version, byte[] serialized) throws IOException {
      if (version != VERSION) {
        throw new IOException(
            "changelog positions of version " + version + " need a newer Catchment");
      }
      Map<String, Bookmark> files = new HashMap<>();
      for (RowReader reader = new Row(serialized).reader(); reader.hasNext(); ) {
        files.put(
            reader.text(), new Bookmark(reader.integer(), reader.integer(), reader.integer()));
      }
      return new Bookmarks(files);
    }
  }
}
