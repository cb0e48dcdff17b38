package io.catchment.jobs.expr.function;

/** Part of the table. */
final class JsonFunctions {
  private JsonFunctions() {}

  static void define(FunctionTable table) {}
}
