package io.catchment.state.relevance;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.plan.Network;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Fields;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.ValueText;
import java.util.List;

/** Sends the changes of one relation of a {@link Network} along its routes. */
public final class NetworkRouter {
  /** Takes deltas for the three kinds of destination. */
  public interface Destinations {
    /** Keyed by the meet's number and its key. The row is the cost, then the rest. */
    void toMeet(int meet, Delta delta);

    /** The side is the total's number, and the row is the cost. */
    void toTotal(Delta delta);

    /** Keyed by source. The side is the mention's number, and the row is the way and the cost. */
    void toSource(Delta delta);
  }

  private final List<Network.Route> routes;
  private final Destinations destinations;
  private final Fields fields;
  private final RowWriter writer = new RowWriter();

  public NetworkRouter(List<Network.Route> routes, int width, Destinations destinations) {
    this.routes = routes;
    this.destinations = destinations;
    this.fields = new Fields(width);
  }

  public void send(Row tuple, int cost, long weight) {
    fields.of(tuple);
    for (Network.Route route : routes) {
      if (route instanceof Network.ToMeet to) {
        Row key = fields.copy(to.key(), writer.integer(to.meet())).build();
        destinations.toMeet(
            to.meet(),
            new Delta(
                to.side(), key, fields.copy(to.rest(), writer.integer(cost)).build(), weight));
      } else if (route instanceof Network.ToSource to) {
        Row source =
            writer
                .value(ValueText.of(requireNonNull(fields.at(to.field()).value(to.type()))))
                .build();
        destinations.toSource(
            new Delta(
                to.mention(), source, writer.integer(to.way()).integer(cost).build(), weight));
      } else {
        destinations.toTotal(
            new Delta(
                ((Network.ToTotal) route).total(),
                Row.EMPTY,
                writer.integer(cost).build(),
                weight));
      }
    }
  }
}
