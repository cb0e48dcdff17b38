# With its state and output, this covers every operator that stores anything.
name: released
sources: [north, silent]
tables:
  orders: {columns: {id: INT, shop: STRING, customer: INT}, key: id, source: shop, lookups: [{table: shops, columns: {shop: name}}]}
  customers: {columns: {id: INT, shop: STRING, email: STRING}, key: id, source: shop}
  accounts: {columns: {id: INT, email: STRING}, key: id}
  links: {columns: {holder: STRING, known_as: STRING, entity: STRING}, key: [holder, known_as]}
  waived: {columns: {holder: STRING, entity: STRING, found: STRING, expected: STRING}, key: [holder, entity]}
  prices: {columns: {id: INT, price: INT}, key: id}
  visits: {columns: {customer: INT}}
  shops: {columns: {name: STRING, open: BOOLEAN}, static: shops.csv}
inputs:
  feed: {type: changelog, path: changes, tables: [orders, customers, accounts, links, waived]}
  late: {type: changelog, path: late, order_by: source.lsn, tables: [prices]}
  door: {type: file, tables: {visits: visits.csv}, stable: 0s}
views:
  mails:
    sql: >-
      SELECT o.id, a.email FROM orders o JOIN shops s ON s.name = o.shop AND s.open
      JOIN customers c ON c.id = o.customer AND c.shop = o.shop JOIN accounts a ON a.id = c.id
    defer: true
  totals: {sql: "SELECT count(*) AS n, sum(price) AS total, max(price) AS top, count(DISTINCT price) AS kinds FROM prices", key: n}
  visited:
    sql: >-
      SELECT c.id, v.customer FROM customers c LEFT JOIN visits v ON v.customer = c.id
      WHERE c.id <> 2 OR EXISTS (SELECT 1 FROM visits w WHERE w.customer = c.id)
features:
  email:
    links: links
    accepted: waived
    publish_entities: true
    suppliers: {customers: {entity: id, value: email}}
    users: {accounts: {entity: id, value: email}}
