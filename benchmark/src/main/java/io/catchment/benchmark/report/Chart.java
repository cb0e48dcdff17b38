package io.catchment.benchmark.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Groups of horizontal bars from zero, as SVG. It has its own background, light or dark. */
final class Chart {
  private static final int WIDTH = 720;
  private static final int MARGIN = 16;
  private static final int BARS_LEFT = 190;
  private static final int LONGEST_BAR = 440;
  private static final int BAR = 18;
  private static final int GAP = 12;

  /** Okabe and Ito's, which colour-blind readers can tell apart. */
  private static final List<String> COLOURS = List.of("#0072b2", "#e69f00", "#009e73");

  private record Bar(int series, double value) {}

  private final String title;
  private final List<String> series;
  private final Map<String, List<Bar>> groups = new LinkedHashMap<>();

  /** Here and in {@link #add}, texts hold no XML markup. */
  Chart(String title, List<String> series) {
    this.title = title;
    this.series = series;
  }

  void add(String group, int inSeries, double value) {
    groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(new Bar(inSeries, value));
  }

  String title() {
    return title;
  }

  boolean isEmpty() {
    return groups.isEmpty();
  }

  String svg() {
    double most =
        groups.values().stream().flatMap(List::stream).mapToDouble(Bar::value).max().orElse(0);
    StringBuilder shapes = new StringBuilder();
    int y = 42;
    if (series.size() > 1) {
      for (int i = 0; i < series.size(); i++) {
        int x = BARS_LEFT + i * LONGEST_BAR / COLOURS.size();
        shapes.append(bar(x, y, BAR - 2, i, series.get(i)));
      }
      y += BAR + GAP;
    }
    for (var group : groups.entrySet()) {
      int middle = y + (group.getValue().size() - 1) * BAR / 2;
      shapes.append(text(BARS_LEFT - 8, middle, "end", group.getKey()));
      for (Bar bar : group.getValue()) {
        int length = (int) Math.max(1, Math.round(LONGEST_BAR * bar.value() / most));
        shapes.append(bar(BARS_LEFT, y, length, bar.series(), MarkdownTable.number(bar.value())));
        y += BAR;
      }
      y += GAP;
    }
    return String.format(
        Locale.ROOT,
        """
      <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" role="img" font-family="sans-serif" font-size="13">
      <title>%3$s</title>
      <style>@media (prefers-color-scheme: dark) { .page { fill: #0d1117 } text { fill: #e6edf3 } }</style>
      <rect class="page" width="%1$d" height="%2$d" rx="6" fill="#fff"/>
      <g fill="#1f2328">
      <text x="%4$d" y="26" font-size="15" font-weight="bold">%3$s</text>
      %5$s</g>
      </svg>
      """,
        WIDTH,
        y,
        title,
        MARGIN,
        shapes);
  }

  private static String bar(int x, int y, int length, int series, String label) {
    return String.format(
            Locale.ROOT,
            "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
            x,
            y,
            length,
            BAR - 2,
            COLOURS.get(series))
        + text(x + length + 6, y, "start", label);
  }

  private static String text(int x, int top, String anchor, String text) {
    return String.format(
        Locale.ROOT,
        "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n",
        x,
        top + 13,
        anchor,
        text);
  }
}
