package io.catchment.jobs.discovery;

import io.catchment.schemas.pipeline.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A table as its database describes it. As JSON, it is a stored format.
 *
 * @param key the columns of its primary key; none if it has none
 */
public record FoundTable(List<Field> columns, List<String> key) {
  /**
   * One column.
   *
   * @param type as a pipeline file spells it; a stand-in if there is a problem
   * @param problem why it cannot be used, as the rest of a sentence about it
   */
  public record Field(String name, String type, @Nullable String problem) {
    Field withProblem(String other) {
      return problem == null ? new Field(name, type, other) : this;
    }
  }

  Optional<Field> column(String name) {
    return columns.stream().filter(c -> Names.fold(c.name()).equals(Names.fold(name))).findFirst();
  }

  /**
   * @param fields column to the field that it is read from
   */
  FoundTable renamed(Map<String, String> fields) {
    Map<String, String> names = new HashMap<>();
    fields.forEach((column, field) -> names.put(Names.fold(field), column));
    UnaryOperator<String> rename = field -> names.getOrDefault(Names.fold(field), field);
    return new FoundTable(
        columns.stream()
            // One whose name is given to another is hidden by that.
            .filter(
                c ->
                    names.containsKey(Names.fold(c.name()))
                        || Names.find(c.name(), fields.keySet()).isEmpty())
            .map(c -> new Field(rename.apply(c.name()), c.type(), c.problem()))
            .toList(),
        key.stream().map(rename).toList());
  }
}
