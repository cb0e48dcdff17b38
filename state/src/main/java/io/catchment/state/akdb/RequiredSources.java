package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The sources of which {@code required: each} asks every entity. One that is known stays so, since
 * one that has lost all its rows is at fault like any other. Stored as (holder, source) for each.
 */
public final class RequiredSources {
  private final Map<Integer, Set<String>> byHolder = new HashMap<>();

  /** Says whether it is new. */
  public boolean add(Row holderAndSource) {
    RowReader reader = holderAndSource.reader();
    return byHolder
        .computeIfAbsent(reader.smallInteger(), holder -> new HashSet<>())
        .add(reader.text());
  }

  public List<Row> snapshot() {
    List<Row> rows = new ArrayList<>();
    byHolder.forEach((holder, all) -> all.forEach(source -> rows.add(Row.of(holder, source))));
    return rows;
  }

  Set<String> of(int holder) {
    return byHolder.getOrDefault(holder, Set.of());
  }
}
