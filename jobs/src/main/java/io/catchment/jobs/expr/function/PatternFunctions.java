package io.catchment.jobs.expr.function;

/** Part of the table. */
final class PatternFunctions {
  private PatternFunctions() {}

  static void define(FunctionTable table) {}
}
