package io.catchment.jobs.input.monitor;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Channel;
import io.catchment.jobs.input.Spool;
import io.catchment.schemas.rows.Row;
import java.util.function.Consumer;

/** All the rows that one origin had at one moment. They can be read until the next look. */
public final class Version {
  private final Shape shape;
  private final Channel channel;
  private final Spool.Stretch rows;

  Version(Shape shape, Channel channel, Spool.Stretch rows) {
    this.shape = shape;
    this.channel = channel;
    this.rows = rows;
  }

  public Shape shape() {
    return shape;
  }

  public Channel channel() {
    return channel;
  }

  public void forEach(Consumer<Sighting> action) {
    rows.forEach((row, line) -> action.accept(Sighting.decode(new Row(row))));
  }

  public Arrival put(Sighting row) {
    var event = new Arrival.Event(channel, row.line(), shape.put(row.image()));
    return row.flaw() == null ? event : new Arrival.Flawed(event, row.flaw());
  }

  public Arrival delete(Row identity) {
    return new Arrival.Event(channel, 0, shape.delete(identity));
  }
}
