package io.catchment.jobs.input.mysql;

/** A place in a server's binary log. */
record LogPosition(String file, long offset) {
  private static final long LAST_RESUMABLE = 0xFFFF_FFFFL;

  boolean isAfter(LogPosition other) {
    return file.equals(other.file) ? offset > other.offset : fileNumber() > other.fileNumber();
  }

  /** The protocol has 32 bits for an offset, though one transaction can make a file longer. */
  boolean canResume() {
    return offset <= LAST_RESUMABLE;
  }

  /** As the offset of an event in its channel. */
  long packed() {
    return fileNumber() << 32 | Math.min(offset, LAST_RESUMABLE);
  }

  private long fileNumber() {
    return Long.parseLong(file, file.lastIndexOf('.') + 1, file.length(), 10);
  }

  @Override
  public String toString() {
    return file + ":" + offset;
  }
}
