package io.catchment.jobs.expr.function;

/** Part of the table. */
final class FormatFunctions {
  private FormatFunctions() {}

  static void define(FunctionTable table) {}
}
