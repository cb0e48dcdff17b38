package io.catchment.benchmark.workload;

import io.catchment.benchmark.events.EventHistory;
import io.catchment.benchmark.workload.PeerQuery.Latest;
import java.util.List;

/** The workloads on customers, orders and line items. */
final class Sales {
  private static final String TABLES =
      """
      customers: {columns: {id: INT, name: STRING, city: STRING}, key: id}
      orders: {columns: {id: INT, customer_id: INT, status: STRING}, key: id}
      line_items: {columns: {id: INT, order_id: INT, product: STRING, cents: BIGINT}, key: id}
      """;
  private static final String JOINS =
      " FROM customers c JOIN orders o ON o.customer_id = c.id JOIN line_items l ON l.order_id = o.id";
  private static final String CHAIN = "SELECT l.id, c.city, o.status, l.cents" + JOINS;
  private static final String AGGREGATE =
      "SELECT c.city, SUM(l.cents) AS total, MAX(l.cents) AS largest" + JOINS + " GROUP BY c.city";

  private Sales() {}

  static Workload chain(String name, EventHistory events) {
    return new Workload(name, events, PipelineParts.view("chain", TABLES, CHAIN, "relevance: 0"));
  }

  static PeerQuery peerChain() {
    return peer(CHAIN, "customer_id INT, status STRING");
  }

  static Workload aggregate(EventHistory events) {
    return new Workload(
            "aggregate", events, PipelineParts.view("aggregate", TABLES, AGGREGATE, "relevance: 0"))
        .against(peer(AGGREGATE, "customer_id INT"));
  }

  private static PeerQuery peer(String sql, String ofOrders) {
    return new PeerQuery(
        List.of(
            new Latest("customers", "id INT", "city STRING"),
            new Latest("orders", "id INT", ofOrders),
            new Latest("line_items", "id INT", "order_id INT, cents BIGINT")),
        sql,
        true);
  }
}
