package io.catchment.jobs.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** The rows of a delimited file under one delimiter, without those that are empty. */
final class CsvLines implements Closeable {
  /** The number is that of the line on which the row starts. */
  record Line(long number, List<String> cells) {
    /** Not counting empty cells at the end. */
    int width() {
      int width = cells.size();
      while (width > 0 && cells.get(width - 1).isBlank()) {
        width--;
      }
      return width;
    }

    List<String> names() {
      return cells.stream().map(Wanted::fold).toList();
    }
  }

  private final Rationed text;
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;

  /** If {@code spaced}, spaces around a cell are layout, unless they are in quotes. */
  CsvLines(TextFile file, char delimiter, boolean spaced) throws IOException {
    text = file.open();
    parser =
        CSVFormat.RFC4180
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreSurroundingSpaces(spaced)
            .get()
            .parse(text);
    records = parser.iterator();
  }

  /** Null at the end of the file. */
  @Nullable Line next() throws IOException {
    while (true) {
      long number = parser.getCurrentLineNumber() + 1;
      text.renew(number);
      try {
        if (!records.hasNext()) {
          return null;
        }
      } catch (UncheckedIOException e) {
        throw e.getCause() instanceof CSVException
            ? new BadFile(
                number,
                "a quote is not closed, or text follows a closing quote. Write a quote inside a cell as \"\".")
            : e.getCause();
      }
      Line line = new Line(number, Arrays.asList(records.next().values()));
      if (line.width() > 0) {
        return line;
      }
    }
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
