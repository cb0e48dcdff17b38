package io.catchment.jobs.intake;

import static java.util.Objects.requireNonNull;

import io.catchment.jobs.input.Channel;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.PhysicalTable;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.types.BadValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables and origins of an event. One that names no physical table, such as a tombstone,
 * takes the only one that its topic or input has carried.
 */
final class Routes {
  private static final int MOST_REMEMBERED = 20_000;
  private static final Row SEVERAL = Row.EMPTY;

  /** One table that an event changes. */
  record Route(TableIntake table, Origin origin) {}

  /** Looked up for every event. A record's own methods lie too deep for the JIT to inline. */
  private record Address(Channel channel, Row physical) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Address address
          && physical.equals(address.physical)
          && Objects.equals(channel, address.channel);
    }

    @Override
    public int hashCode() {
      return physical.hashCode() + 31 * channel.name().hashCode() + channel.partition();
    }
  }

  private final Input input;
  private final List<TableIntake> tables;
  private final Map<Address, List<Route>> known = new HashMap<>();
  private final Map<String, Origin> origins = new HashMap<>();

  /** By topic and table: the one physical table seen there, or {@link #SEVERAL}. */
  private final Map<Row, Row> carried = new HashMap<>();

  Routes(Input input, List<TableIntake> tables) {
    this.input = input;
    this.tables = tables;
  }

  /** None for an event of a table that the input does not feed. */
  List<Route> of(Channel channel, Row physical) {
    Address address = new Address(channel, physical);
    List<Route> routes = known.get(address);
    if (routes == null) {
      if (known.size() == MOST_REMEMBERED) {
        known.clear();
        origins.clear();
      }
      routes =
          decode(physical) == null ? List.of(unnamed(channel, physical)) : named(channel, physical);
      known.put(address, routes);
    }
    return routes;
  }

  List<Route> of(Channel channel, PhysicalTable physical) {
    return of(channel, Row.of(physical.database(), physical.schema(), physical.table()));
  }

  /** The tables that a physical table feeds. Asking does not count as having carried it. */
  List<TableIntake> fedBy(PhysicalTable physical) {
    return tables.stream().filter(table -> feed(table).physical().matches(physical)).toList();
  }

  /** The tables that a tombstone on this channel can belong to. */
  List<Route> ofTombstone(Channel channel) {
    List<Route> routes = new ArrayList<>();
    for (TableIntake table : tables) {
      Row physical = carried.getOrDefault(place(channel, table), SEVERAL);
      if (!physical.equals(SEVERAL)) {
        of(channel, physical).stream()
            .filter(route -> route.table().equals(table))
            .forEach(routes::add);
      }
    }
    return routes;
  }

  List<Row> snapshot() {
    return carried.entrySet().stream()
        .map(entry -> Row.of(entry.getKey(), entry.getValue()))
        .toList();
  }

  void restore(Row saved) {
    RowReader reader = saved.reader();
    carry(reader.row(), reader.row());
  }

  private List<Route> named(Channel channel, Row encoded) {
    PhysicalTable physical = requireNonNull(decode(encoded));
    return fedBy(physical).stream().map(table -> route(table, physical, channel)).toList();
  }

  private Route unnamed(Channel channel, Row encoded) {
    if (tables.size() > 1) {
      throw new BadValue("the event names no table, and the input feeds several");
    }
    TableIntake table = tables.get(0);
    RowReader given = encoded.reader();
    PhysicalTable assumed =
        new PhysicalTable(given.textOrNull(), given.textOrNull(), feed(table).physical().text());
    Row sole = carried.getOrDefault(place(channel, table), SEVERAL);
    boolean bare = assumed.database() == null && assumed.schema() == null;
    return route(
        table, bare && !sole.equals(SEVERAL) ? requireNonNull(decode(sole)) : assumed, channel);
  }

  private Route route(TableIntake table, PhysicalTable physical, Channel channel) {
    Origin origin = new Origin(input, table.table(), physical, channel);
    carry(
        place(channel, table),
        Row.of(physical.database(), physical.schema(), Names.fold(physical.table())));
    return new Route(
        table, origins.computeIfAbsent(table.table().name() + "/" + origin.name(), name -> origin));
  }

  private void carry(Row place, Row physical) {
    carried.merge(place, physical, (seen, other) -> seen.equals(other) ? seen : SEVERAL);
  }

  private Input.Feed feed(TableIntake table) {
    return input.feed(table.table().name()).orElseThrow();
  }

  private static Row place(Channel channel, TableIntake table) {
    return Row.of(
        channel.kind() == Channel.Kind.TOPIC ? channel.name() : null, table.table().name());
  }

  private static @Nullable PhysicalTable decode(Row physical) {
    RowReader reader = physical.reader();
    String database = reader.textOrNull();
    String schema = reader.textOrNull();
    String table = reader.textOrNull();
    return table == null ? null : new PhysicalTable(database, schema, table);
  }
}
