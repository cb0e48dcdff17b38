package io.catchment.jobs.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.run.Job;
import io.catchment.jobs.testing.CaseFile;
import io.catchment.jobs.testing.PostgresServer;
import io.catchment.jobs.testing.Workspace;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.ViewPlan;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares views over enums, citext, arrays, jsonb and the like with PostgreSQL's own, through the
 * whole job: the types are found in the database, and its rows come by snapshot and then by log.
 */
class ServiceViewsIT {
  @AutoClose private static final PostgresServer SERVER = PostgresServer.start();

  @Test
  void agreeWithPostgresAfterTheLoadAndAfterChanges(@TempDir Path folder) throws Exception {
    String[] script =
        IOUtils.toString(getClass().getResource("service.sql"), UTF_8).split("\n\n", -1);
    SERVER.execute(
        "postgres", "CREATE DATABASE service TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C.UTF-8'");
    SERVER.execute("service", script[0]);
    var views = new StringBuilder();
    List<String> queries = CaseFile.paragraphs(getClass(), "service.txt").get(0);
    for (int i = 0; i < queries.size(); i++) {
      String sql = queries.get(i).replace("previous", "v" + (i - 1));
      SERVER.execute("service", "CREATE VIEW v%d AS %s".formatted(i, sql));
      views.append("  v%d:\n    relevance: 0\n    sql: |\n      %s\n".formatted(i, sql));
    }
    var work =
        new Workspace(
            folder,
            """
            name: service
            tables: {teams: {source: id}, people: {source: team}, leases: {source: team}}
            inputs: {db: {type: postgres, host: '%s:%d', database: service, user: %s, password: %s,
                          tables: {teams: public.teams, people: people, leases: leases}}}
            views:
            """
                    .formatted(
                        PostgresServer.HOST,
                        SERVER.port(),
                        PostgresServer.USER,
                        PostgresServer.PASSWORD)
                + views);

    compare(work);
    SERVER.execute("service", script[1]);
    compare(work);
  }

  private static void compare(Workspace work) throws Exception {
    work.once(1).succeeds();
    Plan plan = work.plan();
    assertThat(work.show("rejected")).isEmpty();
    try (Connection connection = SERVER.connect("service");
        var settings = connection.createStatement()) {
      settings.execute("SET timezone = 'UTC'; SET intervalstyle = iso_8601");
      for (ViewPlan view : plan.views()) {
        List<String> ours = new ArrayList<>();
        for (var row : new Job(plan).read(view.stream())) {
          ours.add(
              Engine.line(view.columns(), i -> row.get(view.columns().get(i).name()).asText(null)));
        }
        assertThat(ours)
            .as(view.view().sql().text())
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(
                Oracle.rows(connection, "TABLE " + view.name(), view.columns()));
      }
    }
  }
}
