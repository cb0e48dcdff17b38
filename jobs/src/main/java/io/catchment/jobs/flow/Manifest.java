package io.catchment.jobs.flow;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catchment.jobs.json.Json;
import io.catchment.jobs.sql.SqlText;
import io.catchment.schemas.pipeline.Connector;
import io.catchment.schemas.pipeline.EventForm;
import io.catchment.schemas.pipeline.Input;
import io.catchment.schemas.pipeline.Output;
import io.catchment.schemas.pipeline.Pipeline;
import io.catchment.schemas.pipeline.Sql;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.pipeline.View;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.Streams;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.types.Column;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a job's state depends on, part by part, in a form that ignores layout, comments, credentials
 * and timings. State fits a pipeline that has the same parts, or fewer views or features.
 *
 * @param parts each part's name, such as {@code view "late"}, and its definition
 */
public record Manifest(int format, SortedMap<String, String> parts) implements Serializable {
  /** The version of all stored formats together. */
  public static final int FORMAT = 3;

  /** What to do about a {@link #misfit}. */
  public static final String ADVICE =
      "Undo the edit, or run with --rebuild to read the inputs again and publish only the difference.";

  public static Manifest of(Plan plan) {
    Pipeline pipeline = plan.pipeline();
    SortedMap<String, String> parts = new TreeMap<>();
    parts.put("the pipeline's name", pipeline.name());
    parts.put("the type of output", pipeline.output() instanceof Output.Kafka ? "kafka" : "folder");
    pipeline.tables().forEach(table -> parts.put(name("table", table.name()), define(table)));
    pipeline.inputs().forEach(input -> parts.put(name("input", input.name()), define(input)));
    pipeline
        .features()
        .forEach(
            feature -> parts.put(name("feature", feature.name()), FeatureFlow.define(feature)));
    for (View view : pipeline.views()) {
      ViewPlan planned = plan.view(Streams.view(view.name()));
      List<String> aliases = planned.mentions().stream().map(ViewPlan.Mention::alias).toList();
      int levels = Math.min(view.relevance(), aliases.size() - 1);
      parts.put(
          name("view", view.name()),
          list(
              canonical(view.sql()),
              levels,
              view.lineage(),
              view.defer(),
              planned.columns(),
              aliases,
              view.key().isEmpty() ? List.of() : planned.key(),
              StepLayout.of(planned)));
    }
    return new Manifest(FORMAT, parts);
  }

  public static Manifest parse(JsonNode json) {
    SortedMap<String, String> parts = new TreeMap<>();
    json.path("parts").forEachEntry((name, definition) -> parts.put(name, definition.asText()));
    return new Manifest(json.path("format").asInt(), parts);
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.MAPPER.createObjectNode().put("format", format);
    parts.forEach(json.putObject("parts")::put);
    return json;
  }

  /** Why state that was saved under this manifest cannot serve {@code now}, if it cannot. */
  public Optional<String> misfit(Manifest now) {
    if (format > FORMAT) {
      return Optional.of("it has format " + format + ", which needs a newer Catchment");
    }
    List<String> changes = new ArrayList<>();
    now.parts.forEach(
        (name, definition) -> {
          if (!definition.equals(parts.get(name))) {
            changes.add(name + (parts.containsKey(name) ? " has changed" : " is new"));
          }
        });
    removedIn(now).stream()
        .filter(name -> !name.matches("(view|feature) .*"))
        .forEach(name -> changes.add(name + " is gone"));
    return changes.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", changes));
  }

  public List<String> removedIn(Manifest now) {
    return parts.keySet().stream().filter(name -> !now.parts.containsKey(name)).toList();
  }

  /** Whether it has a view of this name with other columns. */
  public boolean hasOtherColumns(ViewPlan view) {
    String definition = parts.get(name("view", view.name()));
    return definition != null && !definition.contains("; " + view.columns() + "; ");
  }

  /** Whether it has an input of this name whose source keeps the same kind of position. */
  boolean hasSourceOf(Input input) {
    Connector connector = input.connector();
    return parts
        .getOrDefault(name("input", input.name()), "")
        .startsWith("(%s; %s; ".formatted(connector.type(), connector.identity(input.source())));
  }

  private static String name(String kind, String name) {
    return kind + " \"" + name + "\"";
  }

  private static String define(Table table) {
    return list(
        table.columns(),
        table.key(),
        table.source().name(),
        table.fixedSource(),
        table.columns().stream().filter(table::isPadded).map(Column::name).sorted().toList(),
        canonical(table.check()),
        table.lookups().stream()
            .map(lookup -> list(lookup.table(), lookup.columns(), lookup.matches()))
            .toList(),
        table.contents() == null ? "" : DigestUtils.sha256Hex(table.contents().packed().bytes()));
  }

  private static String define(Input input) {
    List<String> feeds =
        input.feeds().stream()
            .map(f -> list(f.table(), f.physical(), new TreeMap<>(f.renamed())))
            .sorted()
            .toList();
    EventForm events = input.events();
    return list(
        input.connector().type(),
        input.connector().identity(input.source()),
        feeds,
        input.source(),
        input.wholeRows(),
        input.base64Decimals(),
        events.format(),
        events.orderBy(),
        String.valueOf(events.binary()),
        String.valueOf(events.timeZone()));
  }

  static String canonical(@Nullable Sql sql) {
    return sql == null ? "" : SqlText.canonical(sql.text());
  }

  static String list(Object... items) {
    return Stream.of(items).map(String::valueOf).collect(joining("; ", "(", ")"));
  }
}
