# Its state has read two databases and a topic, and topics.jsonl is what Kafka held after that.
name: released
epoch: 200ms
tables:
  pg: {columns: {id: INT, name: STRING}, key: id}
  my: {columns: {id: INT, name: STRING}, key: id}
  items: {columns: {id: INT, name: STRING}, key: id}
inputs:
  erp: {type: postgres, host: "${POSTGRES}", database: postgres, user: catchment, password: pg-test-password, tables: pg}
  till: {type: mysql, host: "${MYSQL}", database: released, user: cdc, password: my-test-password, tables: my}
  feed: {type: kafka, servers: "${KAFKA}", topics: "released-*", tables: items}
views:
  everything:
    sql: SELECT 'pg' AS input, id, name FROM pg UNION ALL SELECT 'my', id, name FROM my UNION ALL SELECT 'kafka', id, name FROM items
output: {type: kafka, servers: "${KAFKA}", format: json}
