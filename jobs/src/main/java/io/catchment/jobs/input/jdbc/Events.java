package io.catchment.jobs.input.jdbc;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Channel;
import io.catchment.jobs.input.monitor.Findings;
import io.catchment.jobs.input.monitor.Shape;
import io.catchment.jobs.input.monitor.Sighting;
import io.catchment.schemas.rows.Row;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Adds the signed rows of one origin to a look's findings, as change events. */
final class Events {
  private final Shape shape;
  private final Findings findings;
  private final Channel channel;
  private @Nullable ObjLongConsumer<byte[]> events;

  Events(Shape shape, Findings findings) {
    this.shape = shape;
    this.findings = findings;
    this.channel = Scan.channel(shape.physical());
  }

  void truncate() {
    send(shape.truncate(), 0);
  }

  /** A row without an identity is never held, so losing it is no change. */
  void add(Sighting row, long copies) {
    Row identity = row.identity();
    for (long copy = 0; copy < Math.abs(copies); copy++) {
      if (copies < 0) {
        if (identity != null) {
          send(shape.delete(identity), row.line());
        }
      } else if (row.flaw() == null) {
        send(shape.put(row.image()), row.line());
      } else {
        var event = new Arrival.Event(channel, row.line(), shape.put(row.image()));
        findings.add(new Arrival.Flawed(event, row.flaw()));
      }
    }
  }

  private void send(byte[] event, long offset) {
    if (events == null) {
      events = findings.events(channel);
    }
    events.accept(event, offset);
  }
}
