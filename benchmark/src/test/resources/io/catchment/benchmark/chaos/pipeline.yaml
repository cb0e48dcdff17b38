# What bin/chaos runs, once locally and once on a cluster. Recomputation knows the answers.
name: ${NAME}
epoch: 2s
sources: {file: regions.csv}

tables:
  ledger: {columns: {number: INT}, key: number}  # a row for each transaction
  orders: {columns: {id: INT, shop: STRING, customer: INT, amount: INT}, key: id, source: shop}
  customers: {columns: {shop: STRING, id: INT, email: STRING, active: BOOLEAN}, key: [shop, id], source: shop}
  contacts: {columns: {id: INT, shop: STRING, customer: INT, email: STRING, part: INT, number: INT}, key: id}
  notes: {columns: {id: INT, n: INT}, key: id}  # in the schema of each tenant
  promise: {columns: {id: INT, notes: STRING}, key: id}
  regions: {columns: {source: STRING, region: STRING}, static: regions.csv}

inputs:
  db:
    type: postgres
    host: ${POSTGRES}
    database: postgres
    user: ${PGUSER}
    password: ${PGPASSWORD}
    source: "{schema}"
    tables: {ledger: ledger, orders: orders, customers: customers, notes: "tenant*.notes", promise: promise}
  crm: {type: kafka, servers: "${KAFKA}", topics: contacts, tables: contacts}

views:
  # These two say which prefix of each input an epoch claims to be.
  ledger: {sql: SELECT number FROM ledger, relevance: 0}
  offsets: {sql: "SELECT part, number FROM contacts", relevance: 0}

  notes: {sql: "SELECT _source AS tenant, id, n FROM notes", relevance: 0}
  promise: {sql: SELECT notes FROM promise, relevance: 0}

  big_orders:
    defer: true
    sql: >-
      SELECT o.id, o.shop, o.amount, c.email
      FROM orders o
      JOIN customers c ON c.shop = o.shop AND c.id = o.customer
      JOIN regions r ON r.source = o.shop
      WHERE o.amount > 90 AND c.active AND r.region = 'west'
  totals:
    relevance: 0
    sql: >-
      SELECT shop, COUNT(*) AS orders, SUM(amount) AS total, MAX(amount) AS largest
      FROM orders WHERE shop NOT LIKE '%0' GROUP BY shop
  reached:
    relevance: 0
    sql: SELECT c.shop, c.id, k.email FROM customers c LEFT JOIN contacts k ON k.shop = c.shop AND k.customer = c.id

features:
  email:
    settle: 1s
    suppliers: {customers: {entity: [shop, id], value: email}}
    users: {contacts: {entity: [shop, customer], value: email}}

output: {type: kafka, servers: "${KAFKA}", format: json}

flink:
  # A stalled checkpoint is aborted and the job goes on, which merges epochs.
  execution.checkpointing.timeout: 8 s
  execution.checkpointing.tolerable-failed-checkpoints: 1000
  restart-strategy.type: fixed-delay
  restart-strategy.fixed-delay.attempts: 10000
  restart-strategy.fixed-delay.delay: 2 s
