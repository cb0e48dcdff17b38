-- Generated rows. The server needs wal_level = logical.
CREATE TABLE planes (tailnum text PRIMARY KEY, model text);
CREATE TABLE flights (id int PRIMARY KEY, carrier text NOT NULL, tailnum text, dep_delay int);

INSERT INTO planes SELECT 'N' || n, 'model ' || n % 5 FROM generate_series(0, 19) n;
INSERT INTO flights
SELECT n, (ARRAY['UA', 'DL', 'AA', 'B6'])[1 + n % 4], 'N' || n % 23, n % 37 FROM generate_series(1, 1000) n;
