package io.catchment.state.sources;

import java.time.Duration;
import java.util.function.BiPredicate;

/**
 * Flags a source in each table where it is relevant, once nothing of it has been read for a limit.
 * The time runs from its last change to any table, or else from when it was first expected.
 */
public final class Silence {
  private static final String QUIET_SINCE = "quiet since";
  private static final String FLAGGED = "silent";

  private final long limit;
  private final BiPredicate<String, String> isWatched;
  private long now;
  private boolean caughtUp;
  private long quietestSince = Long.MAX_VALUE;

  /** The test takes a source and a table. */
  public Silence(Duration limit, BiPredicate<String, String> isWatched) {
    this.limit = limit.toMillis();
    this.isWatched = isWatched;
  }

  /** Flags no source, and takes back the flags of earlier runs. */
  public static Silence off() {
    return new Silence(Duration.ZERO, (source, table) -> false);
  }

  /** While the job is behind its inputs, a source's changes may be waiting, so none is flagged. */
  public void turnTo(long epochMillis, boolean inputsCaughtUp) {
    now = epochMillis;
    caughtUp = inputsCaughtUp;
  }

  /** Whether judging every account again could flag one. */
  public boolean isDue() {
    return caughtUp && now - quietestSince >= limit;
  }

  static boolean isFlagged(SourceAccount account) {
    return account.get(FLAGGED) != 0;
  }

  boolean watches(SourceAccount account) {
    return account.source != null && isWatched.test(account.source, account.table);
  }

  /** Comes before every account is judged. */
  void forgetDue() {
    quietestSince = Long.MAX_VALUE;
  }

  void judge(SourceAccount account, boolean heard) {
    if (!watches(account)) {
      account.set(QUIET_SINCE, 0);
      account.set(FLAGGED, 0);
      return;
    }
    if (heard || account.get(QUIET_SINCE) == 0) {
      account.set(QUIET_SINCE, now);
    }
    long since = account.get(QUIET_SINCE);
    boolean flagged = now - since >= limit && (caughtUp || isFlagged(account));
    account.set(FLAGGED, flagged ? 1 : 0);
    if (!flagged) {
      quietestSince = Math.min(quietestSince, since);
    }
  }
}
