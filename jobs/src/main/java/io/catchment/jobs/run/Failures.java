package io.catchment.jobs.run;

import static java.util.Objects.requireNonNullElse;

import io.catchment.jobs.input.Halt;
import io.catchment.schemas.pipeline.Mistake;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.util.SerializedThrowable;

/** Finds what to tell the user among the causes of a failure. */
public final class Failures {
  private Failures() {}

  /** The message, if the failure is one that the user can put right. */
  public static Optional<String> mistake(Throwable failure) {
    return causes(failure).stream()
        .filter(cause -> cause instanceof Mistake || cause instanceof Halt)
        .findFirst()
        .map(Throwable::getMessage);
  }

  /** One line about the deepest cause. */
  public static String describe(Throwable failure) {
    return mistake(failure)
        .orElseGet(
            () -> {
              List<Throwable> causes = causes(failure);
              Throwable root = causes.get(causes.size() - 1);
              String text =
                  requireNonNullElse(root.getMessage(), "").lines().findFirst().orElse("").strip();
              return (text.isEmpty() ? "" : text.replaceFirst("\\.$", "") + " ")
                  + "("
                  + root.getClass().getSimpleName()
                  + ").";
            });
  }

  static boolean isDiskTrouble(Throwable failure) {
    return causes(failure).stream().anyMatch(IOException.class::isInstance);
  }

  private static List<Throwable> causes(Throwable failure) {
    List<Throwable> causes = new ArrayList<>();
    for (Throwable cause = failure;
        cause != null && !causes.contains(cause);
        cause = cause.getCause()) {
      causes.add(
          cause instanceof SerializedThrowable sent
              ? sent.deserializeError(Failures.class.getClassLoader())
              : cause);
    }
    return causes;
  }
}
