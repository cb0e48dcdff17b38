name: demo
epoch: 500ms
tables:
  orders: {columns: {id: INT, shop: STRING, customer: INT, amount: INT}, key: [id], source: shop}
  customers: {columns: {id: INT, email: STRING}, key: [id]}
  accounts: {columns: {account: STRING, customer: INT, email: STRING}, key: [account]}
inputs:
  shops: {type: changelog, path: shops.jsonl, tables: [orders]}
  crm: {type: changelog, path: crm.jsonl, tables: [customers]}
  billing: {type: changelog, path: billing.jsonl, tables: [accounts]}
views:
  big_orders:
    sql: >-
      SELECT o.id, o.shop, o.amount, c.email FROM orders o JOIN customers c ON c.id = o.customer
      WHERE o.shop IN ('north', 'east') AND o.amount >= 1000
features:
  email:
    settle: 1s
    suppliers: {customers: {entity: id, value: email}}
    users: {accounts: {entity: customer, value: email}}
