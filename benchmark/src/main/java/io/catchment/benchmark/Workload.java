package io.catchment.benchmark;

import java.util.List;
import java.util.function.Consumer;

/**
 * A pipeline and its seeded events.
 *
 * @param pipeline its {@code tables} and {@code views}
 * @param load writes the events that are read before the clock starts
 * @param change writes one measured event
 */
record Workload(String name, String pipeline, Consumer<Events> load, Consumer<Events> change) {
  private static final int ACTIVE_TENANTS = 100;
  private static final int KINDS = 5;

  /**
   * The same for any number of tenants, so that only the number of sources differs, not of rows.
   */
  private static final int RULES = 150_000;

  static List<Workload> all() {
    return List.of(
        chain("chain", "0"), chain("chain-levels", "all"), tenants(150), tenants(150_000));
  }

  /** The whole pipeline, which reads the folder {@code changes}. */
  String pipelineFile() {
    return "name: benchmark\ninputs: {feed: {type: changelog, path: changes}}\n" + pipeline;
  }

  /** Customers, orders and line items. A quarter of the changes are updates and deletes. */
  private static Workload chain(String name, String relevance) {
    return new Workload(
        name,
        """
        tables:
          customers: {columns: {id: INT, city: STRING}, key: id}
          orders: {columns: {id: INT, customer: INT}, key: id}
          lines: {columns: {id: INT, order_id: INT, amount: INT}, key: id}
        views:
          sales:
            sql: SELECT c.city, l.id, l.amount FROM customers c JOIN orders o ON o.customer = c.id JOIN lines l ON l.order_id = o.id
            relevance: %s
        """
            .formatted(relevance),
        events -> {},
        events -> {
          int pick = events.random(100);
          if (pick < 2) {
            events.put(
                "customers",
                "\"id\":"
                    + events.newId("customers")
                    + ",\"city\":\"city "
                    + events.random(500)
                    + "\"");
          } else if (pick < 20) {
            events.put(
                "orders",
                "\"id\":" + events.newId("orders") + ",\"customer\":" + events.oldId("customers"));
          } else if (pick < 92) {
            int id = pick < 75 ? events.newId("lines") : events.oldId("lines");
            events.put(
                "lines",
                "\"id\":"
                    + id
                    + ",\"order_id\":"
                    + events.oldId("orders")
                    + ",\"amount\":"
                    + events.random(1000));
          } else {
            events.delete("lines", "\"id\":" + events.oldId("lines"));
          }
        });
  }

  /**
   * Every tenant has a rule, and so a level. The same hundred of them send changes, which move no
   * level.
   */
  private static Workload tenants(int tenants) {
    return new Workload(
        "sources-" + tenants,
        """
        tables:
          events: {columns: {tenant: INT, id: INT, kind: INT}, key: [tenant, id], source: tenant}
          rules: {columns: {tenant: INT, kind: INT, team: INT}, key: [tenant, kind], source: tenant}
          teams: {columns: {id: INT}, key: id}
        views:
          alerts:
            sql: SELECT e.id, e.kind FROM events e JOIN rules r ON r.tenant = e.tenant AND r.kind = e.kind JOIN teams t ON t.id = r.team
        """,
        events -> {
          events.put("teams", "\"id\":1");
          for (int rule = 0; rule < RULES; rule++) {
            int kind = rule < tenants ? 0 : KINDS + rule / tenants;
            events.put(
                "rules", "\"tenant\":" + rule % tenants + ",\"kind\":" + kind + ",\"team\":1");
          }
          for (int tenant = 0; tenant < ACTIVE_TENANTS; tenant++) {
            events.put("events", "\"tenant\":" + tenant + ",\"id\":-1,\"kind\":0");
          }
        },
        events ->
            events.put(
                "events",
                "\"tenant\":"
                    + events.random(ACTIVE_TENANTS)
                    + ",\"id\":"
                    + events.random(5000)
                    + ",\"kind\":"
                    + events.random(KINDS)));
  }
}
