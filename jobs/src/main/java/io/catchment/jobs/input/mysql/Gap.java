package io.catchment.jobs.input.mysql;

/** The log does not tell what became of a table's rows. The message says why not. */
final class Gap extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Gap(String reason) {
    super(reason);
  }
}
