package io.catchment.jobs.config;

import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Place;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ColumnType.Kind;
import io.catchment.schemas.types.ValueText;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * Reads a static table or a list of sources from CSV as people save it. The header is the first
 * line that names every column, under whichever separator makes it so.
 */
final class CsvFile {
  private static final int MAX_BYTES = 64 << 20;
  private static final int MOST_TITLE_LINES = 50;
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

  /** With a dot or a comma, this may as well be a number of thousands. */
  private static final Pattern GROUPED = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");

  private record Header(char separator, long record, List<String> names) {}

  private final Setting setting;
  private final String text;
  private final List<Column> columns;
  private final Set<String> padded;
  private final Map<Character, Boolean> decimalMarks = new HashMap<>();

  private CsvFile(Setting setting, String text, List<Column> columns, Set<String> padded) {
    this.setting = setting;
    this.text = text;
    this.columns = columns;
    this.padded = padded;
  }

  /** The rows of the file that the setting names. No two may have the same key, if there is one. */
  static List<Row> read(
      Setting path, Path folder, List<Column> columns, Set<String> padded, List<String> key) {
    Path file = Path.of(PipelineFile.path(path, folder));
    if (Names.fold(file.toString()).matches(".*\\.(jsonl?|xml|xlsx?)")) {
      throw path.place().unavailable("reading " + path.text(), "Save it as CSV.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] content = in.readNBytes(MAX_BYTES + 1);
      if (content.length > MAX_BYTES) {
        throw path.mistake(
            file
                + " is larger than 64 MiB, the limit for a file that travels with the job. Feed it through an input.");
      }
      return new CsvFile(path, Text.decode(content), columns, padded).rows(key);
    } catch (NoSuchFileException e) {
      throw path.mistake("there is no file " + file + ". Paths are relative to the pipeline file.");
    } catch (IOException e) {
      throw path.mistake(file + " cannot be read. Check that it is a file, and its permissions.");
    }
  }

  private List<Row> rows(List<String> key) throws IOException {
    Header header = header();
    List<Integer> positions =
        columns.stream().map(column -> header.names().indexOf(Names.fold(column.name()))).toList();
    List<Row> rows = new ArrayList<>();
    Map<Row, Long> keys = new HashMap<>();
    try (CSVParser parser = parser(header.separator())) {
      try {
        for (CSVRecord record : parser) {
          if (record.getRecordNumber() <= header.record()
              || record.stream().allMatch(String::isBlank)) {
            continue;
          }
          long line = parser.getCurrentLineNumber();
          if (record.size() <= Collections.max(positions)
              || !record.stream().skip(header.names().size()).allMatch(String::isBlank)) {
            throw mistake(
                line,
                "it has "
                    + record.size()
                    + " cells and the header "
                    + header.names().size()
                    + ". Put quotes around a cell that holds the separator.");
          }
          RowWriter row = new RowWriter();
          RowWriter rowKey = new RowWriter();
          for (int i = 0; i < columns.size(); i++) {
            Object value =
                cell(record.get(positions.get(i)), columns.get(i), header.separator(), line);
            row.value(value);
            if (key.contains(columns.get(i).name())) {
              rowKey.value(value);
            }
          }
          Long earlier = key.isEmpty() ? null : keys.putIfAbsent(rowKey.build(), line);
          if (earlier != null) {
            throw mistake(line, "it has the same key as line " + earlier + ". Remove one of them.");
          }
          rows.add(row.build());
        }
      } catch (UncheckedIOException e) {
        throw mistake(
            parser.getCurrentLineNumber(),
            "a quote is not closed, or text follows a closing quote. Write a quote inside a cell as \"\".");
      }
    }
    return rows;
  }

  private Header header() throws IOException {
    List<String> wanted = columns.stream().map(column -> Names.fold(column.name())).toList();
    List<String> nearest = List.of();
    for (char separator : SEPARATORS) {
      try (CSVParser parser = parser(separator)) {
        for (CSVRecord record : parser) {
          if (record.getRecordNumber() > MOST_TITLE_LINES) {
            break;
          }
          List<String> names =
              record.stream().map(name -> Names.fold(name.replace('\u00a0', ' ').strip())).toList();
          if (names.containsAll(wanted)) {
            checkOnce(wanted, names);
            return new Header(separator, record.getRecordNumber(), names);
          }
          if (nearest.isEmpty()
              || names.stream().filter(wanted::contains).count()
                  > nearest.stream().filter(wanted::contains).count()) {
            nearest = names;
          }
        }
      } catch (UncheckedIOException notThisSeparator) {
        // Quotes that end at another separator cannot be parsed with this one.
      }
    }
    List<String> found = nearest;
    String missing =
        wanted.stream().filter(name -> !found.contains(name)).findFirst().orElseThrow();
    throw setting.mistake(
        setting.text()
            + " has no column headed \""
            + missing
            + "\". "
            + (found.isEmpty()
                ? "Start it with a line of column names."
                : Names.suggest(missing, found)));
  }

  private void checkOnce(List<String> wanted, List<String> names) {
    for (String name : wanted) {
      if (names.indexOf(name) != names.lastIndexOf(name)) {
        throw setting.mistake(
            setting.text() + " has two columns headed \"" + name + "\". Rename one.");
      }
    }
  }

  private CSVParser parser(char separator) throws IOException {
    return CSVFormat.RFC4180.builder().setDelimiter(separator).get().parse(new StringReader(text));
  }

  private @Nullable Object cell(String cell, Column column, char separator, long line) {
    ColumnType type = column.type();
    if (type.kind() == Kind.STRING ? cell.isEmpty() : cell.isBlank()) {
      return null;
    }
    try {
      if (type.isNumber() && separator != ',') {
        if (GROUPED.matcher(cell.strip()).matches()
            && (type.isInteger() || !usesOnly(cell.contains(",") ? ',' : '.'))) {
          throw new BadValue(
              "could have decimals or thousands. Write it without a separator for thousands, or with a fourth decimal");
        }
        return ValueText.parse(cell.replace(',', '.'), type);
      }
      return ValueText.parse(padded.contains(column.name()) ? cell.stripTrailing() : cell, type);
    } catch (BadValue e) {
      String hint =
          type.hasTimeOfDay() || type.kind() == Kind.DATE
              ? ". Write dates as 2026-03-01 and times as 08:30:00."
              : ".";
      throw mistake(
          line, "column \"" + column.name() + "\": \"" + cell + "\" " + e.reason() + hint);
    }
  }

  /**
   * Whether other numbers in the file show that this mark, and not the other, comes before
   * decimals.
   */
  private boolean usesOnly(char mark) {
    return showsDecimals(mark) && !showsDecimals(mark == ',' ? '.' : ',');
  }

  private boolean showsDecimals(char mark) {
    return decimalMarks.computeIfAbsent(
        mark,
        m ->
            Pattern.compile(
                    "(?m)(^|[;\\t|])[ \"+-]*(0["
                        + m
                        + "]\\d+|\\d+["
                        + m
                        + "](\\d{1,2}|\\d{4,}))[ \"]*($|[;\\t|])")
                .matcher(text)
                .find());
  }

  private Mistake mistake(long line, String problem) {
    return new Place(setting.text(), (int) line, setting.place().subject()).mistake(problem);
  }
}
