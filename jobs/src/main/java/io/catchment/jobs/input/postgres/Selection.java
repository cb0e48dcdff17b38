package io.catchment.jobs.input.postgres;

import com.google.errorprone.annotations.FormatMethod;
import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Channel;
import io.catchment.jobs.input.Problem;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.PhysicalTable;
import io.catchment.schemas.pipeline.Place;
import io.catchment.schemas.pipeline.PostgresConnector;
import io.catchment.schemas.plan.TablePlan;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One of an input's servers, and the declared tables that are looked for on it. */
record Selection(Input input, PostgresConnector server, List<TablePlan> tables)
    implements Serializable {

  Selection {
    tables = List.copyOf(tables);
  }

  /** How many servers the input has. */
  int servers() {
    return ((PostgresConnector) input.connector()).hosts().size();
  }

  /** Names the host only where that is part of an origin. Else the state outlives a new host. */
  Channel channel(long child) {
    boolean byHost = servers() > 1 || input.source().contains("{host}");
    return new Channel(
        Channel.Kind.LOG, byHost ? server.serverName() : server.database(), (int) child);
  }

  PhysicalTable physical(Part part) {
    return new PhysicalTable(server.database(), part.schema(), part.table());
  }

  Arrival.CaughtUp caughtUp() {
    return new Arrival.CaughtUp(reader(), servers());
  }

  Arrival.Problems problems(List<Problem> open) {
    return new Arrival.Problems(reader(), open);
  }

  private String reader() {
    return servers() == 1 ? "" : server.serverName();
  }

  Place place() {
    Place place = input.place();
    return servers() == 1
        ? place
        : new Place(
            place.file(), place.line(), place.subject() + ", host \"" + server.serverName() + '"');
  }

  @FormatMethod
  Mistake mistake(String format, @Nullable Object... arguments) {
    return place().mistake(format.formatted(arguments));
  }

  /** What one of those says, without its place in the pipeline file. */
  String reason(Mistake mistake) {
    return StringUtils.substringAfter(mistake.getMessage(), place().say(""));
  }

  Catalog catalog(Session session) throws SQLException {
    return Catalog.read(session, relation -> !fedBy(relation).isEmpty());
  }

  List<TablePlan> fedBy(Relation relation) {
    return fedBy(new Part(relation.schema(), relation.name(), 0));
  }

  List<TablePlan> fedBy(Part part) {
    return tables.stream().filter(table -> feed(table).physical().matches(physical(part))).toList();
  }

  Input.Feed feed(TablePlan table) {
    return input.feed(table.name()).orElseThrow();
  }
}
