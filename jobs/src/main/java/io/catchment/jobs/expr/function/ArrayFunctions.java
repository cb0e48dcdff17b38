package io.catchment.jobs.expr.function;

/** Part of the table. */
final class ArrayFunctions {
  private ArrayFunctions() {}

  static void define(FunctionTable table) {}
}
