package io.catchment.jobs.input.postgres;

/**
 * Rows that the log names together, and that are one origin: a plain table, or one partition.
 *
 * @param table the oid of the table, which for a partition is the partitioned one
 * @param partition its oid; 0 for a plain table
 * @param attachment differs once a partition has been detached and attached again
 */
record Part(long table, long partition, long attachment) {
  static Part whole(Relation table) {
    return new Part(table.oid(), 0, 0);
  }

  static Part parse(String text) {
    String[] numbers = text.split("-", -1);
    return new Part(
        Long.parseLong(numbers[0]), Long.parseLong(numbers[1]), Long.parseLong(numbers[2]));
  }

  boolean isPartition() {
    return partition != 0;
  }

  /** The oid under which the log and the publication list it. */
  long oid() {
    return isPartition() ? partition : table;
  }

  /** A stored format. */
  String text() {
    return table + "-" + partition + "-" + attachment;
  }
}
