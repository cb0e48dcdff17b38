# yaml-language-server: $schema=../../schemas/src/main/resources/io/catchment/schemas/pipeline/pipeline.schema.json
name: shops
sources: [north, east, south]

tables:
  orders:
    columns: {id: INT, shop: STRING, customer: INT, amount: "DECIMAL(8,2)"}
    key: [id]
    source: shop
  customers:
    columns: {id: INT, email: STRING}
    key: [id]
  accounts:
    columns: {account: STRING, customer: INT, email: STRING}
    key: [account]

inputs:
  tills: {type: changelog, path: changes/orders.jsonl, tables: [orders]}
  crm: {type: changelog, path: changes/customers.jsonl, tables: [customers]}
  billing: {type: changelog, path: changes/accounts.jsonl, tables: [accounts]}

views:
  big_orders:
    sql: >-
      SELECT o.id, o.shop, o.amount, c.email
      FROM orders o JOIN customers c ON c.id = o.customer
      WHERE o.shop IN ('north', 'east') AND o.amount >= 100

features:
  email:
    suppliers:
      customers: {entity: id, value: lower(email)}
    users:
      accounts: {entity: customer, value: lower(email)}
