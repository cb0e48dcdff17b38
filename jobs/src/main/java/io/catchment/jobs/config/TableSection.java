package io.catchment.jobs.config;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.pipeline.Lookup;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowList;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.SqlType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the entries of {@code tables}. */
final class TableSection {
  private final Setting setting;
  private final Section section;
  private final List<Column> columns = new ArrayList<>();
  private final Set<String> padded = new HashSet<>();

  private TableSection(Setting setting) {
    this.setting = setting;
    this.section = new Section(setting, "table");
    for (Setting column : section.entries("columns")) {
      if (Names.find(column.key(), List.of(Table.INPUT_SOURCE.name(), Table.ORIGIN.name()))
          .isPresent()) {
        throw column.mistake(
            "the column name \"" + column.key() + "\" is reserved. Choose another.");
      }
      TypeNames.Declared declared = TypeNames.read(column);
      columns.add(new Column(column.key(), declared.type()));
      if (declared.padded()) {
        padded.add(column.key());
      }
    }
    if (columns.isEmpty()) {
      throw setting.mistake(
          "it has no \"columns\", and no database input feeds it. List them: {id: INT, name: STRING}.");
    }
  }

  static List<Table> read(List<Setting> settings, Path folder) {
    List<TableSection> all = settings.stream().map(TableSection::new).toList();
    Map<String, TableSection> statics = new LinkedHashMap<>();
    all.stream()
        .filter(TableSection::isStatic)
        .forEach(table -> statics.put(table.setting.key(), table));
    return all.stream()
        .map(table -> table.isStatic() ? table.readStatic(folder) : table.readChanging(statics))
        .toList();
  }

  private boolean isStatic() {
    return section.optional("static").isPresent();
  }

  private Table readStatic(Path folder) {
    for (String key : List.of("source", "fixed_source", "check", "lookups")) {
      if (section.optional(key).isPresent()) {
        throw section
            .required(key)
            .mistake(
                "a static table has no \"" + key + "\", since no source changes it. Remove it.");
      }
    }
    // In one order, so that the order of the file's lines is no part of the state.
    List<Row> rows =
        StaticFile.read(section.required("static"), folder, columns, padded, key()).stream()
            .sorted()
            .toList();
    return new Table(
        setting.key(),
        columns,
        key(),
        null,
        false,
        sqlTypes(),
        Map.of(),
        null,
        List.of(),
        RowList.of(rows),
        setting.place());
  }

  private Table readChanging(Map<String, TableSection> statics) {
    Optional<Column> source =
        section.optional("source").map(name -> column(name.oneOf("column", names())));
    if (source.isPresent()
        && !source.get().type().isInteger()
        && !source.get().type().equals(ColumnType.STRING)) {
      throw section
          .required("source")
          .mistake(
              "the source column \""
                  + source.get().name()
                  + "\" is "
                  + source.get().type()
                  + ". It must be text or an integer.");
    }
    return new Table(
        setting.key(),
        columns,
        key(),
        source.map(Column::name).orElse(null),
        section.flag("fixed_source"),
        sqlTypes(),
        Map.of(),
        section.optional("check").map(Setting::sql).orElse(null),
        section.items("lookups").stream()
            .map(lookup -> lookup(lookup, statics, source.isEmpty()))
            .toList(),
        null,
        setting.place());
  }

  private Lookup lookup(Setting item, Map<String, TableSection> statics, boolean hasInputSource) {
    Section lookup = new Section(item, "lookup");
    String name = lookup.required("table").oneOf("static table", statics.keySet());
    TableSection target = requireNonNull(statics.get(name));
    List<String> valid =
        Stream.concat(
                names().stream(), Stream.of(Table.INPUT_SOURCE.name()).filter(n -> hasInputSource))
            .toList();
    List<Column> own = new ArrayList<>();
    List<Column> matches = new ArrayList<>();
    for (Setting pair :
        lookup.required("columns").entries().stream()
            .sorted(Comparator.comparing(p -> Names.fold(p.key())))
            .toList()) {
      Column column = column(pair.keyOneOf("column", valid));
      Column match = target.column(pair.oneOf("column of \"" + name + "\" named", target.names()));
      if (!column.type().storedLike(match.type())) {
        throw pair.mistake(
            "\"%s\" is %s, but \"%s\" of \"%s\" is %s. Give both the same type."
                .formatted(column.name(), column.type(), match.name(), name, match.type()));
      }
      own.add(column);
      matches.add(match);
    }
    if (own.isEmpty()) {
      throw item.mistake("a lookup needs \"columns\", such as {this_column: that_column}.");
    }
    return new Lookup(name, own, matches);
  }

  private Map<String, SqlType> sqlTypes() {
    Map<String, SqlType> types = new LinkedHashMap<>();
    padded.forEach(column -> types.put(column, SqlType.CHAR));
    return types;
  }

  private List<String> key() {
    return section.items("key").stream()
        .map(part -> part.oneOf("column", names()))
        .distinct()
        .toList();
  }

  private List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  private Column column(String name) {
    return columns.stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .orElse(Table.INPUT_SOURCE);
  }
}
