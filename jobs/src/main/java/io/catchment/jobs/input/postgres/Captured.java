package io.catchment.jobs.input.postgres;

import java.util.List;

/**
 * What is read of one table.
 *
 * @param parts the table itself, or each of its partitions
 */
record Captured(Relation relation, List<Capture.Field> fields, List<Capture> parts) {
  static List<Capture> partsOf(List<Captured> tables) {
    return tables.stream().flatMap(table -> table.parts().stream()).toList();
  }
}
