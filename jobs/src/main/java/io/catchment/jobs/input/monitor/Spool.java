package io.catchment.jobs.input.monitor;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.catchment.schemas.rows.Row;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.function.Consumer;

/** Rows that wait in a temporary file. All are written before any is read. */
final class Spool implements Closeable {
  private static final int BUFFER_BYTES = 64 << 10;

  /** On Unix it loses its name at once, so that not even a crash leaves it behind. */
  private final FileChannel file =
      FileChannel.open(Files.createTempFile("catchment", ".version"), READ, WRITE, DELETE_ON_CLOSE);

  private final DataOutputStream out =
      new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
  private long size;

  Spool() throws IOException {}

  /** Begins a run of rows, which ends where the next begins. */
  Stretch begin() {
    return new Stretch(size);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** Some rows that follow each other. */
  final class Stretch {
    private final long start;
    private long rows;

    private Stretch(long start) {
      this.start = start;
    }

    void add(Row row) {
      try {
        out.writeInt(row.size());
        out.write(row.bytes());
      } catch (IOException e) {
        throw failed(e);
      }
      size += Integer.BYTES + row.size();
      rows++;
    }

    void forEach(Consumer<Row> action) {
      try {
        out.flush();
        var in =
            new DataInputStream(
                new BufferedInputStream(
                    Channels.newInputStream(file.position(start)), BUFFER_BYTES));
        for (long i = 0; i < rows; i++) {
          byte[] row = new byte[in.readInt()];
          in.readFully(row);
          action.accept(new Row(row));
        }
      } catch (IOException e) {
        throw failed(e);
      }
    }
  }

  static IllegalStateException failed(IOException cause) {
    return new IllegalStateException("cannot hold a table's rows in java.io.tmpdir", cause);
  }
}
