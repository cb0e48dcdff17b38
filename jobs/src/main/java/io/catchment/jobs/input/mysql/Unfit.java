package io.catchment.jobs.input.mysql;

import com.google.errorprone.annotations.FormatMethod;
import org.jspecify.annotations.Nullable;

/** A table or server cannot be followed as it is now. The message says why, and what to do. */
final class Unfit extends RuntimeException {
  private static final long serialVersionUID = 1L;

  @FormatMethod
  Unfit(String format, @Nullable Object... arguments) {
    super(format.formatted(arguments));
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
