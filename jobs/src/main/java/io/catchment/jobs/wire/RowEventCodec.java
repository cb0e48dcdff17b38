package io.catchment.jobs.wire;

import io.catchment.schemas.rows.Row;
import io.catchment.state.mirror.RowEvent;
import java.io.IOException;
import java.util.BitSet;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Events on their way to a mirror: the shard, a letter for the kind, and the kind's fields. */
public enum RowEventCodec implements Codec<RowEvent> {
  CODEC;

  public static final WireType<RowEvent> TYPE = new WireType<>(CODEC);

  @Override
  public Class<RowEvent> type() {
    return RowEvent.class;
  }

  @Override
  public void write(RowEvent event, DataOutputView out) throws IOException {
    Codec.writeRow(event.shard(), out);
    if (event instanceof RowEvent.Put put) {
      write('p', out, put.key(), put.row());
    } else if (event instanceof RowEvent.Delete delete) {
      write('d', out, delete.key());
    } else if (event instanceof RowEvent.HandOver move) {
      write('h', out, move.key(), move.newKey());
    } else if (event instanceof RowEvent.Patch patch) {
      write(
          patch.handedOver() ? 'm' : 'u',
          out,
          patch.key(),
          patch.row(),
          new Row(patch.unchanged().toByteArray()),
          patch.earlierKey(),
          patch.complaint());
    } else {
      write('t', out);
    }
  }

  private static void write(char kind, DataOutputView out, Row... fields) throws IOException {
    out.writeByte(kind);
    for (Row field : fields) {
      Codec.writeRow(field, out);
    }
  }

  @Override
  public RowEvent read(DataInputView in) throws IOException {
    Row shard = Codec.readRow(in);
    byte kind = in.readByte();
    return switch (kind) {
      case 'p' -> new RowEvent.Put(shard, Codec.readRow(in), Codec.readRow(in));
      case 'd' -> new RowEvent.Delete(shard, Codec.readRow(in));
      case 'h' -> new RowEvent.HandOver(shard, Codec.readRow(in), Codec.readRow(in));
      case 'm', 'u' ->
          new RowEvent.Patch(
              shard,
              Codec.readRow(in),
              Codec.readRow(in),
              BitSet.valueOf(Codec.readRow(in).bytes()),
              Codec.readRow(in),
              kind == 'm',
              Codec.readRow(in));
      case 't' -> new RowEvent.Truncate(shard);
      default -> throw new IOException("a row event of unknown kind " + kind);
    };
  }
}
