package io.catchment.jobs.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Events of one channel that wait in a {@link Spool} to be emitted together. */
public final class Bundle implements AutoCloseable {
  private final Channel channel;
  private final Spool spool = new Spool();
  private final Spool.Stretch events = spool.begin();
  private final List<Arrival> remarks = new ArrayList<>();

  public Bundle(Channel channel) {
    this.channel = channel;
  }

  public void add(long offset, byte[] event) {
    events.add(offset, event);
  }

  public void addUnreadable(long offset, String reason) {
    remark(new Arrival.Unreadable(channel, offset, reason));
  }

  /** Adds something that is emitted after all the events. */
  public void remark(Arrival remark) {
    remarks.add(remark);
  }

  public long bytes() {
    return spool.bytes();
  }

  public boolean isEmpty() {
    return bytes() == 0 && remarks.isEmpty();
  }

  public void emitTo(Consumer<Arrival> output) {
    events.forEach((event, offset) -> output.accept(new Arrival.Event(channel, offset, event)));
    remarks.forEach(output);
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }
}
