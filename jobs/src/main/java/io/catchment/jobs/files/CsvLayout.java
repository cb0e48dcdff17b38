package io.catchment.jobs.files;

import io.catchment.jobs.files.CsvLines.Line;
import io.catchment.schemas.pipeline.FileOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/**
 * How a delimited file is laid out. Its header is the first line that names the most of the wanted
 * columns, under whichever delimiter makes it so.
 *
 * @param spaced whether a space follows each delimiter
 * @param start the last line that is not data
 * @param names the header's folded names; none if there is no header
 * @param positions where each wanted field is in a row; -1 if it is not
 */
record CsvLayout(
    char delimiter,
    boolean spaced,
    long start,
    List<String> names,
    int width,
    List<Integer> positions) {
  private static final int MOST_TITLE_LINES = 50;
  private static final int MOST_COLUMNS = 20_000;
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

  /** Tells Excel the delimiter. */
  private static final Pattern HINT =
      Pattern.compile("(?i)\"?sep=([^\"\\r\\n])\"?[,;\\t]*[\\r\\n]");

  static CsvLayout of(TextFile file, FileOptions options, boolean tabs, Wanted wanted)
      throws IOException {
    char[] head = new char[256];
    Matcher hint;
    try (Rationed text = file.open()) {
      hint = HINT.matcher(new String(head, 0, IOUtils.read(text, head)));
    }
    boolean hinted = hint.lookingAt();
    List<Character> delimiters = DELIMITERS;
    if (options.delimiter() != null) {
      delimiters = List.of(options.delimiter());
    } else if (hinted) {
      delimiters = List.of(hint.group(1).charAt(0));
    } else if (tabs) {
      delimiters = List.of('\t', ',', ';', '|');
    }
    return options.header()
        ? byHeader(file, delimiters, wanted)
        : byPosition(file, delimiters, hinted ? 1 : 0, wanted);
  }

  private static CsvLayout byHeader(TextFile file, List<Character> delimiters, Wanted wanted)
      throws IOException {
    List<String> sought = wanted.names();
    CsvLayout best = null;
    BadFile trouble = null;
    for (char delimiter : delimiters) {
      try (CsvLines lines = new CsvLines(file, delimiter, true)) {
        for (int i = 0; i <= MOST_TITLE_LINES; i++) {
          Line line = lines.next();
          if (line == null) {
            break;
          } else if (line.width() > MOST_COLUMNS) {
            throw new BadFile(
                line.number(), "a row has more than the limit of " + MOST_COLUMNS + " cells.");
          }
          List<String> names = new Line(0, line.cells().subList(0, line.width())).names();
          List<Integer> positions = sought.stream().map(names::indexOf).toList();
          CsvLayout layout =
              new CsvLayout(delimiter, false, line.number(), names, names.size(), positions);
          if (best == null || layout.found() > best.found()) {
            best = layout;
          }
          if (layout.found() == sought.size()) {
            break;
          }
        }
      } catch (BadFile e) {
        // Quotes that end at another delimiter cannot be parsed with this one.
        trouble = trouble == null ? e : trouble;
      }
    }
    if (best == null && trouble != null) {
      throw trouble;
    } else if (best == null || best.found() == 0) {
      throw new BadFile(
          0,
          "it has no header: no column headed \"%s\" is in its first %d lines. Add one, or say \"header: false\" or name the \"delimiter\"."
              .formatted(wanted.fields().get(0).name(), MOST_TITLE_LINES));
    }
    for (String name : sought) {
      if (best.names.indexOf(name) != best.names.lastIndexOf(name)) {
        throw new BadFile(best.start, "it has two columns headed \"" + name + "\". Rename one.");
      }
    }
    return best.withSpacing(file);
  }

  private long found() {
    return positions.stream().filter(position -> position >= 0).count();
  }

  private CsvLayout withSpacing(TextFile file) throws IOException {
    try (CsvLines lines = new CsvLines(file, delimiter, false)) {
      Line header = lines.next();
      while (header != null && header.number() < start) {
        header = lines.next();
      }
      boolean spacing =
          header != null
              && header.width() > 1
              && header.cells().subList(1, header.width()).stream()
                  .allMatch(cell -> cell.startsWith(" "));
      return new CsvLayout(delimiter, spacing, start, names, width, positions);
    }
  }

  /** The delimiter is the one that gives the first row as many cells as the table has columns. */
  private static CsvLayout byPosition(
      TextFile file, List<Character> delimiters, long start, Wanted wanted) throws IOException {
    List<Character> fitting = new ArrayList<>();
    for (char delimiter : delimiters) {
      try (CsvLines lines = new CsvLines(file, delimiter, false)) {
        Line line = lines.next();
        line = line != null && line.number() <= start ? lines.next() : line;
        if (line != null
            && line.cells().size() >= wanted.width()
            && line.width() <= wanted.width()) {
          fitting.add(delimiter);
        }
      } catch (BadFile e) {
        if (delimiters.size() == 1) {
          throw e;
        }
      }
    }
    if (fitting.isEmpty() || (fitting.size() > 1 && wanted.width() > 1)) {
      throw new BadFile(
          0,
          "with \"header: false\", each row must have the table's %d columns, in order. Check its first row, or name the \"delimiter\"."
              .formatted(wanted.width()));
    }
    List<Integer> positions = wanted.fields().stream().map(Wanted.Field::position).toList();
    return new CsvLayout(fitting.get(0), false, start, List.of(), wanted.width(), positions);
  }
}
