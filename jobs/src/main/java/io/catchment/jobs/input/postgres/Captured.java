package io.catchment.jobs.input.postgres;

import java.util.List;

/**
 * What is read through one table.
 *
 * @param parts its own rows, or each of its partitions
 */
record Captured(Relation relation, List<Capture> parts) {
  static List<Capture> partsOf(List<Captured> tables) {
    return tables.stream().flatMap(table -> table.parts().stream()).toList();
  }
}
