# unaffected.json is the manifest that the release with format 3 gave this pipeline.
name: shop
inputs: {db: {type: postgres, host: localhost, database: shop, user: shop}}
tables:
  t: {key: id, columns: {id: INT, i: INT, m: INT, big: BIGINT, s: TEXT, uu: UUID}}
  g:
    key: id
    check: p >= 0
    columns: {id: INT, k: INT, a: INT, big: BIGINT, p: "NUMERIC(8,2)", x: DOUBLE, r: REAL, s: VARCHAR(9), c: CHAR(5), ok: BOOLEAN, d: DATE, ts: TIMESTAMP}
views:
  v0:
    sql: >-
      SELECT id, s || '-' || k AS v FROM g WHERE a IN (1, 2) AND p BETWEEN 1 AND 9.5 AND s LIKE 'a%' AND ts > '2024-01-01'
  v1:
    sql: >-
      SELECT k, count(1) AS n, count(DISTINCT a) AS d, sum(big) AS b, avg(a) AS m, avg(p) AS q, sum(p) / sum(a) AS r FROM g GROUP BY k HAVING sum(big) > 10
  v2:
    sql: >-
      SELECT k, sum(CASE WHEN ok THEN p ELSE 0 END) AS v, coalesce(sum(p * a), 0) AS w, round(sum(p), 1) AS r FROM g GROUP BY 1
  v3:
    sql: >-
      SELECT extract(year FROM d) * 100 + extract(month FROM d) AS y, date_trunc('month', d) AS m, count(*) AS n FROM g GROUP BY 1, 2
  v4:
    sql: >-
      SELECT t.id, q.b FROM t JOIN (SELECT k, sum(big) AS b FROM g GROUP BY k) q ON q.k = t.i
  v5:
    sql: >-
      SELECT id, t.i FROM g LEFT JOIN t USING (id) WHERE left(g.s, 1) = 'a' AND g.d > DATE '2020-01-01' + INTERVAL '1' YEAR
  v6:
    sql: >-
      SELECT g.id FROM g LEFT JOIN t ON t.big = g.a AND t.uu = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' WHERE g.c = 'ab'
  v7:
    sql: >-
      SELECT id, coalesce((SELECT sum(a) FROM g WHERE g.k = t.i), 0) AS v FROM t WHERE NOT EXISTS (SELECT * FROM g WHERE g.a = t.m)
  v8:
    sql: >-
      SELECT DISTINCT k, count(*) AS n FROM g GROUP BY k
  v9:
    sql: >-
      SELECT k, E'a\tb' AS w FROM g UNION SELECT a::int, s FROM g EXCEPT SELECT i, s FROM t
