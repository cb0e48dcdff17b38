package io.catchment.jobs.sql;

/** Valid SQL that a view or feature cannot use. */
final class Unsupported extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Unsupported(String construct) {
    this(construct, "docs/sql.md lists what is.");
  }

  Unsupported(String construct, String advice) {
    super(construct + " is not supported. " + advice);
  }
}
