package io.catchment.jobs.input;

import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;

/** Stops the job for a reason that no restart can cure. Its message says what to do. */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class Halt extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Halt(String message) {
    super(message);
  }
}
