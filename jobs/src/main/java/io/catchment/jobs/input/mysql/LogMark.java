package io.catchment.jobs.input.mysql;

/**
 * A position between two transactions, with what tells its log from another of the same name.
 *
 * @param owner see {@link BinaryLog#owner}
 * @param fileBegan when the position's file was begun; 0 until it has been opened
 * @param lastLength of the event that ends at the position; 0 if that is not known
 * @param lastChecksum of that event
 */
record LogMark(
    String owner, LogPosition position, long fileBegan, long lastLength, long lastChecksum) {

  LogMark inFileOf(long began) {
    return new LogMark(owner, position, began, lastLength, lastChecksum);
  }

  /** Where a stream must start to show the last event again. */
  LogPosition lastEvent() {
    return new LogPosition(position.file(), position.offset() - lastLength);
  }
}
