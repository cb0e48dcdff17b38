# Its state is that of a rebuild that was stopped while it loaded, beside the state that it replaces.
name: rebuilding
epoch: 200ms
silent_after: 1ms
sources: [mute]
tables:
  roads: {columns: {region: STRING, a: INT, b: INT}, key: [a, b], source: region}
  towns: {columns: {id: INT}, key: id}
inputs:
  feed: {type: changelog, path: changes, tables: [roads]}
  list: {type: file, stable: 1ms, tables: {towns: towns.csv}}
views:
  rounds:
    sql: SELECT x.a, y.a AS b, z.a AS c FROM roads x JOIN roads y ON y.a = x.b JOIN roads z ON z.a = y.b AND z.b = x.a WHERE x.a = 2
  places: {sql: SELECT id FROM towns UNION ALL SELECT 0 AS id, key: id}
