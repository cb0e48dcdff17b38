package io.catchment.jobs.flow;

import io.catchment.schemas.plan.Network;
import io.catchment.schemas.rows.Delta;
import io.catchment.state.relevance.Router;

/**
 * Sends one atom's real rows into a view's {@link Network}. The view itself reports a row that
 * fails.
 */
final class FeedOperator extends ComputeOperator {
  private static final long serialVersionUID = 1L;

  private final Network.Feed feed;
  private final Outbox.Address address;
  private transient Outbox outbox;
  private transient Router router;

  FeedOperator(Network.Feed feed, Outbox.Address address) {
    super(feed.rows(), Owner.view(address.view()), 0, 0);
    this.feed = feed;
    this.address = address;
  }

  @Override
  public void open() {
    super.open();
    outbox = new Outbox(this, address);
    router = new Router(feed.routes(), feed.rows().columns().size(), outbox);
  }

  @Override
  void computed(Delta delta) {
    router.send(delta.row(), 0, delta.weight());
  }

  @Override
  void drain(long epoch) {
    outbox.flush();
  }
}
