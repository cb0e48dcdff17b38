package io.catchment.jobs.input.mysql;

/** The server's log does not go on from the saved position. The message says why not. */
final class LostLog extends RuntimeException {
  private static final long serialVersionUID = 1L;

  LostLog(String reason) {
    super(reason);
  }

  static LostLog otherHistory(LogPosition position) {
    return new LostLog(
        "the binary log has another history at " + position + ", as after a restore or a reset");
  }
}
