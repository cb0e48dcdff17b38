package io.catchment.jobs.files;

import io.catchment.jobs.files.CsvLines.Line;
import io.catchment.schemas.pipeline.FileOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.sink2.Sink;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a CSV or TSV file. One whose cells do not line up with the header spoils the file.
 */
final class CsvRecords implements Records {
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?iu)((grand |sub-?)?totals?|sum|summe|gesamt(summe|ergebnis)?|totale|totaal|total général|suma|somme|итого|合计|合計) ?:?");
  private static final Pattern WORD = Pattern.compile("\\p{L}{2}");

  /** How exports keep a spreadsheet from dropping leading zeros. */
  private static final Pattern TEXT_FORMULA = Pattern.compile("=\"([^\"]*)\"");

  private final TextFile file;
  private final Wanted wanted;
  private final CsvLayout layout;
  private final int least;
  private final @Nullable Boolean totalRow;

  CsvRecords(TextFile file, FileOptions options, boolean tabs, Wanted wanted) throws IOException {
    this.file = file;
    this.wanted = wanted;
    this.layout = CsvLayout.of(file, options, tabs, wanted);
    this.least = layout.positions().stream().reduce(0, Math::max) + 1;
    this.totalRow = options.totalRow();
  }

  @Override
  public List<Wanted.Field> read(Sink sink) throws IOException {
    List<Wanted.Field> missing =
        layout.names().isEmpty() ? List.of() : wanted.missingFrom(layout.names(), "column headed");
    try (CsvLines lines = new CsvLines(file, layout.delimiter(), layout.spaced())) {
      for (Line line = lines.next(), next; line != null; line = next) {
        next = lines.next();
        if (line.number() <= layout.start() || repeatsHeader(line)) {
          continue;
        }
        if (next != null || Boolean.FALSE.equals(totalRow) || !looksLikeTotal(line)) {
          sink.accept(line.number(), cells(line), null);
        } else if (totalRow == null) {
          sink.accept(
              line.number(),
              cells(line),
              "the last row looks like a total. Say \"total_row: true\" to leave it out, or \"total_row: false\" if it is data");
        }
      }
    }
    return missing;
  }

  @Override
  public Dot dot() {
    return layout.delimiter() == ',' ? Dot.UNLESS_SHOWN_OTHERWISE : Dot.UNKNOWN;
  }

  private List<@Nullable String> cells(Line line) throws BadFile {
    if (line.cells().size() < least || line.width() > layout.width()) {
      throw new BadFile(
          line.number(),
          "it has %d cells and the %s %d. %s"
              .formatted(
                  line.cells().size(),
                  layout.names().isEmpty() ? "table" : "header",
                  layout.width(),
                  line.cells().size() < least
                      ? "Complete the row, or remove it if it is a note."
                      : "Put quotes around a cell that holds the delimiter."));
    }
    List<@Nullable String> cells = new ArrayList<>();
    for (int position : layout.positions()) {
      cells.add(position < 0 ? null : unwrap(line.cells().get(position)));
    }
    return cells;
  }

  private static String unwrap(String cell) {
    return cell.startsWith("=") && TEXT_FORMULA.matcher(cell).matches()
        ? cell.substring(2, cell.length() - 1)
        : cell;
  }

  /** As where two files were joined. With one column, such a row may as well be data. */
  private boolean repeatsHeader(Line line) {
    List<String> names = layout.names();
    return names.size() > 1
        && line.width() == names.size()
        && IntStream.range(0, names.size())
            .allMatch(i -> Wanted.fold(line.cells().get(i)).equals(names.get(i)));
  }

  /** A word for "total" in one cell, and no other word in any. */
  private static boolean looksLikeTotal(Line line) {
    List<String> words = line.cells().stream().filter(cell -> WORD.matcher(cell).find()).toList();
    return words.size() == 1 && TOTAL.matcher(words.get(0).strip()).matches();
  }
}
