package io.catchment.jobs.expr.function;

/** Part of the table. */
final class TextFunctions {
  private TextFunctions() {}

  static void define(FunctionTable table) {}
}
