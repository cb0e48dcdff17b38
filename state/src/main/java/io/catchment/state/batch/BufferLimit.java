package io.catchment.state.batch;

/** Decides when a buffer has taken as much heap as one operator may. */
public final class BufferLimit {
  /** About 50,000 narrow changes; larger batches gain little. */
  public static final long DEFAULT_BYTES = 8L << 20;

  private static final int BYTES_PER_ENTRY = 140;

  private final long limit;
  private long used;

  public BufferLimit(long limit) {
    this.limit = limit;
  }

  /** Records one more buffered entry with this many bytes of rows. */
  public void spend(int rowBytes) {
    used += BYTES_PER_ENTRY + rowBytes;
  }

  public boolean isSpent() {
    return used >= limit;
  }

  public void reset() {
    used = 0;
  }
}
