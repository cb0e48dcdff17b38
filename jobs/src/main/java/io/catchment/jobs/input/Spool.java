package io.catchment.jobs.input;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Events that wait to be emitted together: the first megabytes on the heap, the rest in a file. */
public final class Spool implements AutoCloseable {
  private static final int HEAP_BYTES = 4 << 20;

  private final Channel channel;
  private final List<Arrival> held = new ArrayList<>();
  private final List<Arrival> remarks = new ArrayList<>();
  private @Nullable Overflow overflow;
  private long bytes;

  public Spool(String database) {
    this(new Channel(Channel.Kind.LOG, database, 0));
  }

  public Spool(Channel channel) {
    this.channel = channel;
  }

  public void add(long offset, byte[] event) {
    bytes += event.length;
    if (bytes <= HEAP_BYTES) {
      held.add(new Arrival.Event(channel, offset, event));
      return;
    }
    try {
      if (overflow == null) {
        overflow = new Overflow();
      }
      overflow.write(offset, event);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot hold a large transaction in java.io.tmpdir", e);
    }
  }

  public void addUnreadable(long offset, String reason) {
    remark(new Arrival.Unreadable(channel, offset, reason));
  }

  /** Adds something that is emitted after all the events. */
  public void remark(Arrival remark) {
    remarks.add(remark);
  }

  public long bytes() {
    return bytes;
  }

  public boolean isEmpty() {
    return bytes == 0 && remarks.isEmpty();
  }

  public void emitTo(Consumer<Arrival> output) throws IOException {
    held.forEach(output);
    if (overflow != null) {
      overflow.emitTo(output);
    }
    remarks.forEach(output);
  }

  @Override
  public void close() throws IOException {
    if (overflow != null) {
      overflow.file.close();
    }
  }

  private final class Overflow {
    /** On Unix it loses its name at once, so that not even a crash leaves it behind. */
    private final FileChannel file =
        FileChannel.open(Files.createTempFile("catchment", ".spool"), READ, WRITE, DELETE_ON_CLOSE);

    private final DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    private long events;

    Overflow() throws IOException {}

    void write(long offset, byte[] event) throws IOException {
      out.writeLong(offset);
      out.writeInt(event.length);
      out.write(event);
      events++;
    }

    void emitTo(Consumer<Arrival> output) throws IOException {
      out.flush();
      var in =
          new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
      for (long i = 0; i < events; i++) {
        long offset = in.readLong();
        byte[] event = new byte[in.readInt()];
        in.readFully(event);
        output.accept(new Arrival.Event(channel, offset, event));
      }
    }
  }
}
