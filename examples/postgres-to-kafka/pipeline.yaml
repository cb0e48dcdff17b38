# yaml-language-server: $schema=../../schemas/src/main/resources/io/catchment/schemas/pipeline/pipeline.schema.json
name: airport

tables:
  flights:
    columns: {id: INT, carrier: STRING, tailnum: STRING, dep_delay: INT}
    key: [id]
    source: carrier
  planes:
    columns: {tailnum: STRING, model: STRING}
    key: [tailnum]

inputs:
  db:
    type: postgres
    host: ${PGHOST:-localhost}
    port: ${PGPORT:-5432}
    database: ${PGDATABASE:-airport}
    user: ${PGUSER:-postgres}
    password: ${PGPASSWORD}

views:
  delays:
    sql: >-
      SELECT f.id, f.carrier, f.dep_delay, p.model
      FROM flights f JOIN planes p ON p.tailnum = f.tailnum
      WHERE f.carrier IN ('UA', 'DL')

output:
  type: kafka
  servers: ${KAFKA_SERVERS:-localhost:9092}
