package io.catchment.benchmark.chaos;

/**
 * Schemas that come, go and change. Each transaction writes to all of them, and then notes in the
 * table {@code promise} what the database itself finds in them, which is what a view must hold.
 */
final class Tenants {
  static final String SET_UP =
      """
      CREATE TABLE promise (id int PRIMARY KEY, notes text);
      CREATE VIEW tenants AS SELECT nspname::text AS name FROM pg_namespace WHERE nspname LIKE 'tenant%';

      CREATE PROCEDURE sign_up(name text) LANGUAGE plpgsql AS $$ BEGIN
        EXECUTE format('CREATE SCHEMA %1$I; CREATE TABLE %1$I.notes (id int PRIMARY KEY, n int);'
          'INSERT INTO %1$I.notes SELECT id, 0 FROM generate_series(0, 4) id', name);
      END $$;

      CREATE PROCEDURE for_one_tenant(choice int, statement text) LANGUAGE plpgsql AS $$ BEGIN
        EXECUTE coalesce(
          (SELECT format(statement, name) FROM tenants ORDER BY md5(name || choice) LIMIT 1), 'SELECT');
      END $$;

      CREATE PROCEDURE write_notes(number int) LANGUAGE plpgsql AS $$
      DECLARE tenant text; lines text[]; everything text[] := '{}';
      BEGIN
        FOR tenant IN SELECT name FROM tenants LOOP
          EXECUTE format('UPDATE %I.notes SET n = $1 WHERE id = $1 %% 3', tenant) USING number;
          EXECUTE format('SELECT array_agg(concat_ws('' '', $1, id, n)) FROM %I.notes', tenant)
            INTO lines USING tenant;
          everything := everything || lines;
        END LOOP;
        INSERT INTO promise VALUES (1, array_to_string(everything, ','))
          ON CONFLICT (id) DO UPDATE SET notes = excluded.notes;
      END $$;

      CALL sign_up('tenant_a');
      CALL sign_up('tenant_b')
      """;

  /** Ends whoever reads a slot and drops it, again and again if that reader is back too soon. */
  static final String LOSE_SLOTS =
      """
      DO $$ DECLARE slot record; BEGIN
        FOR slot IN SELECT slot_name FROM pg_replication_slots LOOP
          LOOP BEGIN
            PERFORM pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE slot_name = slot.slot_name;
            PERFORM pg_drop_replication_slot(slot.slot_name);
            EXIT;
          EXCEPTION WHEN object_in_use THEN PERFORM pg_sleep(0.005); WHEN undefined_object THEN EXIT;
          END; END LOOP;
        END LOOP;
      END $$""";

  private Tenants() {}

  static String signUp(int choice) {
    return "CALL sign_up('tenant_" + choice + "')";
  }

  static String leave(int choice) {
    return forOne(choice, "DROP SCHEMA %I CASCADE");
  }

  static String rename(int choice) {
    return forOne(choice, "ALTER SCHEMA %I RENAME TO tenant_" + choice);
  }

  static String rewrite(int choice) {
    return forOne(choice, "ALTER TABLE %I.notes ALTER n TYPE bigint USING n + 1");
  }

  static String write(int transaction) {
    return "CALL write_notes(" + transaction + ")";
  }

  private static String forOne(int choice, String statement) {
    return "CALL for_one_tenant(%d, '%s')".formatted(choice, statement);
  }
}
