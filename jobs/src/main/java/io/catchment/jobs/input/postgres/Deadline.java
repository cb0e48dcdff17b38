package io.catchment.jobs.input.postgres;

import java.time.Duration;

/** A time by a clock that never goes back. */
record Deadline(long nanos) {
  static final Deadline PASSED = in(Duration.ZERO);

  static Deadline in(Duration span) {
    return new Deadline(System.nanoTime() + span.toNanos());
  }

  boolean hasPassed() {
    return System.nanoTime() - nanos >= 0;
  }
}
