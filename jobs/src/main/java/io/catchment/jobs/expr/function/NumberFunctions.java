package io.catchment.jobs.expr.function;

/** Part of the table. */
final class NumberFunctions {
  private NumberFunctions() {}

  static void define(FunctionTable table) {}
}
