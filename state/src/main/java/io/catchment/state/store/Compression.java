package io.catchment.state.store;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FastDecompressor;

/**
 * Shrinks a stored row that repeats itself, as an entity does whose holders agree. Such a row is
 * stored as two fields: minus its size, and its bytes as an LZ4 block. So no other row that passes
 * here may start with a negative number.
 */
public final class Compression {
  /** Smaller rows gain too little for the time. */
  private static final int FEWEST_BYTES = 256;

  /** Native in a process of its own. On a cluster it is Java, or each job would unpack it anew. */
  private static final LZ4Compressor COMPRESSOR = LZ4Factory.fastestInstance().fastCompressor();

  private static final LZ4FastDecompressor EXPANDER = LZ4Factory.safeInstance().fastDecompressor();

  private Compression() {}

  public static Row shrink(Row row) {
    if (row.size() < FEWEST_BYTES) {
      return row;
    }
    byte[] block = COMPRESSOR.compress(row.bytes());
    Row shrunk = new RowWriter().integer(-row.size()).bytes(block).build();
    return shrunk.size() < row.size() ? shrunk : row;
  }

  public static Row expand(Row stored) {
    RowReader reader = stored.reader();
    long first = reader.nextIsNull() ? 0 : reader.integer();
    return first >= 0
        ? stored
        : new Row(EXPANDER.decompress(reader.bytes(), Math.toIntExact(-first)));
  }
}
