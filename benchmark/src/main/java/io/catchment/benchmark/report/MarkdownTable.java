package io.catchment.benchmark.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A Markdown table. */
final class MarkdownTable {
  private final List<String> header;
  private final List<List<String>> rows = new ArrayList<>();

  MarkdownTable(String... header) {
    this.header = List.of(header);
  }

  void add(Object... cells) {
    rows.add(
        Arrays.stream(cells)
            .map(cell -> cell instanceof Double d ? number(d) : cell.toString())
            .toList());
  }

  /** Whole from 100 up, and else to three digits. */
  static String number(double value) {
    int decimals = value >= 100 || value == Math.rint(value) ? 0 : value >= 10 ? 1 : 2;
    return String.format(Locale.ROOT, "%,." + decimals + "f", value);
  }

  /** Nothing, if there is no row. */
  String markdown() {
    return rows.isEmpty()
        ? ""
        : line(header)
            + "|---".repeat(header.size())
            + "|\n"
            + rows.stream().map(MarkdownTable::line).collect(joining())
            + "\n";
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
