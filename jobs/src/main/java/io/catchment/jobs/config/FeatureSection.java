package io.catchment.jobs.config;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Feature.Coherence;
import io.catchment.schemas.pipeline.Feature.Holder;
import io.catchment.schemas.pipeline.Feature.Paradigm;
import io.catchment.schemas.pipeline.Feature.Role;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Sql;
import io.catchment.schemas.pipeline.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads one entry of {@code features}. */
final class FeatureSection {
  private static final Duration DEFAULT_SETTLE = Duration.ofSeconds(10);

  private FeatureSection() {}

  static Feature read(Setting setting, List<Table> tables) {
    Section section =
        new Section(setting, "feature", "on_conflict", "compare", "tolerance", "links", "accepted");
    section.mustBeOff("publish_entities");
    Duration settle = section.optional("settle").map(Setting::duration).orElse(DEFAULT_SETTLE);
    List<Setting> suppliers = section.entries("suppliers");
    if (suppliers.isEmpty()) {
      throw setting.mistake(
          "a feature needs a supplier. Name the holder that decides the value under \"suppliers\".");
    }
    if (suppliers.size() > 1) {
      throw suppliers.get(1).place().unavailable("a second supplier", "List it under \"users\".");
    }
    List<Holder> holders = new ArrayList<>();
    suppliers.forEach(
        entry -> holders.add(holder(entry.about("supplier"), Role.SUPPLIER, settle, tables)));
    // State refers to holders by position, which must not depend on the file's layout.
    section.entries("users").stream()
        .sorted(Comparator.comparing(Setting::key))
        .forEach(entry -> holders.add(holder(entry.about("user"), Role.USER, settle, tables)));
    checkAlike(holders);
    return new Feature(
        setting.key(),
        section.optional("coherence").map(s -> s.oneOf(Coherence.class)).orElse(Coherence.STRONG),
        section.optional("paradigm").map(s -> s.oneOf(Paradigm.class)).orElse(Paradigm.ACTIVE),
        holders,
        setting.place());
  }

  private static Holder holder(Setting setting, Role role, Duration settle, List<Table> tables) {
    Section section = new Section(setting, "holder");
    section.mustBeOff("required");
    List<String> names =
        tables.stream().filter(table -> !table.isStatic()).map(Table::name).toList();
    List<Sql> entity = section.required("entity").items().stream().map(Setting::sql).toList();
    if (entity.isEmpty()) {
      throw section
          .required("entity")
          .mistake("\"entity\" is empty. Name what identifies the entity.");
    }
    return new Holder(
        setting.key(),
        role,
        section
            .optional("table")
            .map(t -> t.oneOf("table", names))
            .orElseGet(() -> setting.keyOneOf("table", names)),
        section.optional("where").map(Setting::sql).orElse(null),
        entity,
        section.required("value").sql(),
        section.optional("settle").map(Setting::duration).orElse(settle),
        setting.place());
  }

  private static void checkAlike(List<Holder> holders) {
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
}
