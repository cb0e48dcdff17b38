package io.catchment.jobs.config;

import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads one entry of {@code tables}. */
final class TableSection {
  private TableSection() {}

  static Table read(Setting setting) {
    Section section = new Section(setting, "table", "check", "lookups", "static");
    List<Column> columns = new ArrayList<>();
    Set<String> padded = new HashSet<>();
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
      throw setting
          .place()
          .unavailable("a table without \"columns\"", "List them: {id: INT, name: STRING}.");
    }
    List<String> names = columns.stream().map(Column::name).toList();
    List<String> key =
        section.items("key").stream().map(part -> part.oneOf("column", names)).distinct().toList();
    if (key.isEmpty()) {
      throw setting
          .place()
          .unavailable("a table without a \"key\"", "Name the columns that identify a row.");
    }
    String source = section.optional("source").map(s -> s.oneOf("column", names)).orElse(null);
    Table table =
        new Table(
            setting.key(),
            columns,
            key,
            source,
            section.flag("fixed_source"),
            padded,
            setting.place());
    ColumnType sourceType = table.source().type();
    if (!sourceType.isInteger() && !sourceType.equals(ColumnType.STRING)) {
      throw section
          .required("source")
          .mistake(
              "the source column \""
                  + source
                  + "\" is "
                  + sourceType
                  + ". It must be text or an integer.");
    }
    return table;
  }
}
