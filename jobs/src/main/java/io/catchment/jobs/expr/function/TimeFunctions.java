package io.catchment.jobs.expr.function;

/** Part of the table. */
final class TimeFunctions {
  private TimeFunctions() {}

  static void define(FunctionTable table) {}
}
