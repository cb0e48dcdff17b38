package io.catchment.jobs.input.mysql;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Inlet;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.MySqlConnector;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.plan.TablePlan;
import java.util.List;
import org.apache.flink.api.connector.source.Source;

/** One or more MySQL or MariaDB servers as an input. */
public final class MySqlInlet implements Inlet {
  private final List<Selection> hosts;

  /**
   * @param tables the tables that the input feeds
   */
  public MySqlInlet(Input input, MySqlConnector server, List<TablePlan> tables) {
    hosts =
        server.hosts().stream().map(host -> new Selection(input, server, host, tables)).toList();
  }

  @Override
  public List<String> check(boolean resuming) {
    List<Preflight.Report> reports = hosts.stream().map(Preflight::run).toList();
    checkDistinct(reports);
    if (!resuming) {
      checkFound(
          reports.stream().flatMap(report -> report.tables().stream()).toList(),
          reports.get(0).account());
    }
    return reports.stream().flatMap(report -> report.warnings().stream()).toList();
  }

  private void checkDistinct(List<Preflight.Report> reports) {
    List<String> servers = reports.stream().map(Preflight.Report::server).toList();
    for (int i = 0; i < servers.size(); i++) {
      int first = servers.indexOf(servers.get(i));
      if (first < i) {
        throw hosts
            .get(i)
            .mistake(
                "it is the same server as %s, so its rows would count twice. Remove one.",
                hosts.get(first).host().label());
      }
    }
  }

  /** A declared table need not be on every host. */
  private void checkFound(List<TableName> present, String account) {
    Selection any = hosts.get(0);
    for (TablePlan table : any.tables()) {
      if (present.stream().noneMatch(name -> any.feeds(name, table))) {
        String wanted = any.feed(table).physical().text();
        String database = any.server().database();
        String sought = database == null || wanted.contains(".") ? wanted : database + "." + wanted;
        List<String> names =
            present.stream()
                .map(name -> sought.contains(".") ? name.toString() : name.table())
                .toList();
        String problem =
            "there is no table \"%s\" that the user may see. %s If it does exist, run: GRANT SELECT"
                + " ON %s TO %s;";
        String object = sought.matches("\\w+\\.\\w+") ? sought : "<database>.<table>";
        throw any.input()
            .place()
            .mistake(problem.formatted(sought, Names.suggest(sought, names), object, account));
      }
    }
  }

  @Override
  public Source<Arrival, ?, ?> source() {
    return new MySqlSource(hosts);
  }

  /** A host has one log, and it must follow the snapshot of every table. */
  @Override
  public boolean isParallel() {
    return false;
  }
}
