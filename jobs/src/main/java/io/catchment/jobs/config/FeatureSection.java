package io.catchment.jobs.config;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Feature.Coherence;
import io.catchment.schemas.pipeline.Feature.Decisions;
import io.catchment.schemas.pipeline.Feature.Holder;
import io.catchment.schemas.pipeline.Feature.OnConflict;
import io.catchment.schemas.pipeline.Feature.Paradigm;
import io.catchment.schemas.pipeline.Feature.Role;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Sql;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads one entry of {@code features}. */
final class FeatureSection {
  private static final Duration DEFAULT_SETTLE = Duration.ofSeconds(10);
  private static final Pattern TOLERANCE =
      Pattern.compile("(\\d{0,99}\\.)?\\d{1,99}([eE][-+]?\\d{1,3})?");

  private final List<Table> tables;
  private final List<String> tableNames;

  private FeatureSection(List<Table> tables) {
    this.tables = tables;
    this.tableNames = tables.stream().map(Table::name).toList();
  }

  static Feature read(Setting setting, List<Table> tables) {
    return new FeatureSection(tables).feature(setting);
  }

  private Feature feature(Setting setting) {
    Section section = new Section(setting, "feature");
    Duration settle = section.optional("settle").map(Setting::duration).orElse(DEFAULT_SETTLE);
    List<Setting> suppliers = section.entries("suppliers");
    if (suppliers.isEmpty()) {
      throw setting.mistake(
          "a feature needs a supplier. Name the holder that decides the value under \"suppliers\".");
    }
    List<Holder> holders = new ArrayList<>();
    suppliers.forEach(entry -> holders.add(holder(entry.about("supplier"), Role.SUPPLIER, settle)));
    // State refers to holders by position, and the order of users in the file is mere layout.
    section.entries("users").stream()
        .sorted(Comparator.comparing(Setting::key))
        .forEach(entry -> holders.add(holder(entry.about("user"), Role.USER, settle)));
    checkNamesDiffer(holders);
    return new Feature(
        setting.key(),
        section.optional("coherence").map(s -> s.oneOf(Coherence.class)).orElse(Coherence.STRONG),
        section.optional("paradigm").map(s -> s.oneOf(Paradigm.class)).orElse(Paradigm.ACTIVE),
        section
            .optional("on_conflict")
            .map(s -> s.oneOf(OnConflict.class))
            .orElse(OnConflict.REPORT),
        section.optional("compare").map(Setting::sql).orElse(null),
        section.optional("tolerance").map(FeatureSection::tolerance).orElse(BigDecimal.ZERO),
        section.optional("links").map(this::links).orElse(null),
        section
            .optional("accepted")
            .map(s -> decisions(s, Decisions.ACCEPTED_COLUMNS))
            .orElse(null),
        section.flag("publish_entities"),
        holders,
        setting.place());
  }

  private Holder holder(Setting setting, Role role, Duration settle) {
    Section section = new Section(setting, "holder");
    List<Sql> entity = section.required("entity").items().stream().map(Setting::sql).toList();
    if (entity.isEmpty()) {
      throw section
          .required("entity")
          .mistake("\"entity\" is empty. Name what identifies the entity.");
    }
    if (role == Role.SUPPLIER && section.flag("required")) {
      throw section
          .required("required")
          .mistake("only a user can be \"required\" to copy the value. Remove it.");
    }
    String table =
        section
            .optional("table")
            .map(t -> t.oneOf("table", tableNames))
            .orElseGet(() -> setting.keyOneOf("table", tableNames));
    if (table(table).key().isEmpty()) {
      throw setting.mistake(
          "table \"%s\" has no key, so a message could not name a row. Give it a \"key\"."
              .formatted(table));
    }
    return new Holder(
        setting.key(),
        role,
        table,
        section.optional("where").map(Setting::sql).orElse(null),
        entity,
        section.required("value").sql(),
        section.flag("required"),
        section.optional("settle").map(Setting::duration).orElse(settle),
        setting.place());
  }

  private static void checkNamesDiffer(List<Holder> holders) {
    Set<String> names = new HashSet<>();
    for (Holder holder : holders) {
      if (!names.add(Names.fold(holder.name()))) {
        throw holder
            .place()
            .mistake(
                "a supplier has this name too. Give one of them another name, and its table with \"table\".");
      }
    }
  }

  private static BigDecimal tolerance(Setting setting) {
    if (!TOLERANCE.matcher(setting.text()).matches()) {
      throw setting.mistake(
          "\"tolerance\" is a number from 0, such as 0.01, not \"" + setting.text() + "\".");
    }
    return new BigDecimal(setting.text());
  }

  private Decisions links(Setting setting) {
    Decisions links = decisions(setting, Decisions.LINK_COLUMNS);
    if (!Set.copyOf(table(links.table()).keyColumns())
        .equals(Set.copyOf(links.columns().subList(0, 2)))) {
      throw setting.mistake(
          "table \"%s\" could link one name to several entities. Give it \"key: [holder, known_as]\"."
              .formatted(links.table()));
    }
    return links;
  }

  private Decisions decisions(Setting setting, List<String> wanted) {
    Table table = table(setting.oneOf("table", tableNames));
    List<String> declared = table.columns().stream().map(Column::name).toList();
    List<Column> columns = new ArrayList<>();
    for (String name : wanted) {
      Optional<Column> column = Names.find(name, declared).map(table::column);
      if (column.isEmpty()) {
        throw setting.mistake(
            "table \"%s\" has no column \"%s\". A table for \"%s\" needs the columns %s."
                .formatted(table.name(), name, setting.key(), String.join(", ", wanted)));
      }
      // Any other type could write a value otherwise than its holder does, and never match.
      ColumnType type = column.get().type();
      if (!type.equals(ColumnType.STRING) && !type.isInteger()) {
        throw setting.mistake(
            "column \"%s\" of table \"%s\" is %s, and is matched as text. Declare it STRING."
                .formatted(name, table.name(), type));
      }
      columns.add(column.get());
    }
    return new Decisions(table.name(), columns);
  }

  private Table table(String declaredName) {
    return tables.get(tableNames.indexOf(declaredName));
  }
}
