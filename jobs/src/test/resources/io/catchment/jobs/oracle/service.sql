-- A small multi-tenant service, with the types that such schemas have. The part after the blank line changes it.
CREATE EXTENSION citext;
CREATE TYPE plan AS ENUM ('trial', 'basic', 'plus', 'custom');
CREATE TABLE teams (id uuid PRIMARY KEY, name varchar(20), plan plan, plans plan[], labels text[], options jsonb, code char(4));
CREATE TABLE people (id int PRIMARY KEY, team uuid, mail citext, marks int[], weight real);
CREATE TABLE leases (id int PRIMARY KEY, team uuid, owner citext, rate numeric, term interval, ends timestamptz, last_day date,
  net numeric(8,2), gross numeric(8,2) GENERATED ALWAYS AS (net * 1.19) STORED);
INSERT INTO teams SELECT md5(n::text)::uuid, 'Team ' || n, (enum_range(NULL::plan))[1 + n % 4], (enum_range(NULL::plan))[1:n % 3],
  (ARRAY['{x,"y z"}', '{}', '{x,NULL}'])[1 + n % 3]::text[], jsonb_build_object('seats', (ARRAY[1, 1.0, 2.50])[1 + n % 3], 'on', n % 2 = 0), 'c' || n % 2
  FROM generate_series(1, 7) n;
INSERT INTO people SELECT n, md5((1 + n % 7)::text)::uuid, (ARRAY['Ab', 'aB', 'ac', 'Éa', 'éa'])[1 + n % 5] || n % 2, CASE WHEN n % 4 > 0 THEN ARRAY[n % 3, n] END, n / 10.0
  FROM generate_series(1, 24) n;
INSERT INTO leases SELECT n, md5((1 + n % 5)::text)::uuid, 'AB' || n % 3, (ARRAY[1.5, 1.50, 0.125, 30, NULL])[1 + n % 5],
  (ARRAY['1 month', '30 days', '36 hours', '1 year'])[1 + n % 4]::interval, CASE WHEN n % 3 = 0 THEN 'infinity' ELSE '2026-03-01'::timestamptz + n * interval '40 hours' END,
  CASE WHEN n % 7 = 0 THEN '-infinity' ELSE '2026-01-01'::date + n * 20 END, n * 3.33 FROM generate_series(1, 20) n;

UPDATE teams SET plan = 'custom', options = options || '{"on": true}', labels = '{w}' WHERE name IN ('Team 1', 'Team 4');
UPDATE people SET mail = upper(mail), marks = '{2}' WHERE id % 3 = 0;
DELETE FROM people WHERE id % 5 = 0;
UPDATE leases SET ends = '2026-03-05', net = net + 1, term = '2 years' WHERE id % 6 = 0;
DELETE FROM leases WHERE id % 5 = 2 OR id = 1;
INSERT INTO leases (id, team, owner, rate, ends, last_day, net) VALUES (21, md5('7')::uuid, 'éA0', 'NaN', 'infinity', 'infinity', 1);
