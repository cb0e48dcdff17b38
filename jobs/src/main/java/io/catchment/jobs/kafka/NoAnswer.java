package io.catchment.jobs.kafka;

import io.catchment.schemas.pipeline.Mistake;

/**
 * The cause of a {@link Mistake} that may mend itself: a broker or registry does not answer. Who
 * has reached it before knows that the address is right, and can try again.
 */
public final class NoAnswer extends Exception {
  private static final long serialVersionUID = 1L;

  private NoAnswer() {
    super("no answer", null, false, false);
  }

  static Mistake behind(Mistake mistake) {
    mistake.initCause(new NoAnswer());
    return mistake;
  }

  public static boolean caused(Mistake mistake) {
    return mistake.getCause() instanceof NoAnswer;
  }
}
