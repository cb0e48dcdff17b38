package io.catchment.jobs.files;

import io.catchment.jobs.files.Dates.Order;
import io.catchment.jobs.files.Records.Dot;
import io.catchment.schemas.pipeline.FileOptions;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ColumnType.Kind;
import java.io.IOException;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns the cells of one file into the text of their values. A cell that can be read in two ways is
 * settled by an option, or else by the file's other cells, which are then surveyed once. Nothing is
 * guessed.
 */
final class Notation {
  /** What the cells of each column show, where they can be read in one way only. */
  private record Survey(List<Set<Character>> marks, List<Set<Order>> orders) {}

  private final Records records;
  private final FileOptions options;
  private final List<Column> columns;
  private final @Nullable DateTimeFormatter dateFormat;
  private @Nullable Survey survey;

  Notation(Records records, FileOptions options, Wanted wanted) {
    this.records = records;
    this.options = options;
    this.columns = wanted.fields().stream().map(Wanted.Field::column).toList();
    this.dateFormat = options.dateFormat() == null ? null : Dates.pattern(options.dateFormat());
  }

  /** Null for NULL. A cell that is no value of its type stays as it is. */
  @Nullable String text(long line, int field, @Nullable String cell) throws IOException {
    ColumnType type = columns.get(field).type();
    if (cell == null || options.nulls().contains(cell.strip())) {
      return null;
    } else if (type.kind() == Kind.STRING) {
      return cell.isEmpty() && !records.hasNull() ? null : cell;
    }
    String text = Numbers.tidy(cell);
    if (text.isEmpty()) {
      return null;
    }
    return switch (type.kind()) {
      case INT, BIGINT, DECIMAL, NUMERIC, DOUBLE -> number(line, field, text);
      case DATE ->
          date(line, field, text)
              .replaceFirst("(?<=^\\d{4}-\\d\\d-\\d\\d)T00:00(:00(\\.0+)?)?$", "");
      case TIMESTAMP, TIMESTAMPTZ -> date(line, field, text);
      case TIME -> Dates.time(text);
      default -> text;
    };
  }

  private String number(long line, int field, String text) throws IOException {
    ColumnType type = columns.get(field).type();
    if (type.kind() != Kind.DOUBLE && records instanceof CsvRecords && Numbers.isShortened(text)) {
      throw refusal(
          line,
          field,
          text,
          "looks like a long number that a spreadsheet has rounded. Format the column as text, and save it again.");
    }
    boolean dotted = text.contains(".");
    boolean ambiguous = Numbers.isAmbiguous(text);
    if (ambiguous && dotted && records.dot() == Dot.ALWAYS) {
      return text;
    } else if (options.decimalMark() != null) {
      return Numbers.plain(text, options.decimalMark());
    } else if (!ambiguous) {
      return Numbers.plain(text, Numbers.markShownBy(text).orElse('.'));
    }
    Set<Character> marks = shown(survey().marks(), field);
    if (marks.size() == 1) {
      return Numbers.plain(text, marks.iterator().next());
    } else if (marks.isEmpty() && dotted && records.dot() != Dot.UNKNOWN && !type.isInteger()) {
      return text;
    }
    throw refusal(
        line,
        field,
        text,
        "could have decimals or thousands. Say which mark comes before decimals, with decimal_mark: \".\" or decimal_mark: \",\".");
  }

  private String date(long line, int field, String text) throws IOException {
    if (dateFormat != null) {
      String date = Dates.parse(text, dateFormat);
      // A date that breaks the given format must not be read in another order.
      return date != null
          ? date
          : text.matches("\\d{4}-.*") ? Dates.iso(text, Order.DAY_FIRST) : text;
    } else if (Dates.lacksCentury(text)) {
      throw refusal(
          line,
          field,
          text,
          "has a year of two digits. Say how to read it, such as with \"date_format: dd/MM/yy\".");
    } else if (!Dates.isAmbiguous(text)) {
      return Dates.iso(text, Dates.orderShownBy(text).orElse(Order.DAY_FIRST));
    }
    Set<Order> orders = shown(survey().orders(), field);
    if (orders.size() == 1) {
      return Dates.iso(text, orders.iterator().next());
    } else if (orders.isEmpty() && text.matches("\\d+\\..*")) {
      return Dates.iso(text, Order.DAY_FIRST); // wherever dates are written with dots
    }
    throw refusal(
        line,
        field,
        text,
        "could have its day or its month first. Say which, with \"date_format: dd/MM/yyyy\" or \"date_format: MM/dd/yyyy\".");
  }

  /** What a column's own cells show; if nothing, what those of all columns do. */
  private static <T> Set<T> shown(List<Set<T>> byColumn, int field) {
    return byColumn.get(field).isEmpty()
        ? byColumn.stream().flatMap(Set::stream).collect(Collectors.toSet())
        : byColumn.get(field);
  }

  private Survey survey() throws IOException {
    if (survey == null) {
      Survey found = new Survey(new ArrayList<>(), new ArrayList<>());
      for (int i = 0; i < columns.size(); i++) {
        found.marks().add(new HashSet<>());
        found.orders().add(new HashSet<>());
      }
      records.read(
          (line, cells, flaw) -> {
            for (int i = 0; i < columns.size(); i++) {
              String cell = cells.get(i);
              ColumnType type = columns.get(i).type();
              if (cell != null && type.isNumber()) {
                Numbers.markShownBy(Numbers.tidy(cell)).ifPresent(found.marks().get(i)::add);
              } else if (cell != null && (type.hasTimeOfDay() || type.kind() == Kind.DATE)) {
                Dates.orderShownBy(Numbers.tidy(cell)).ifPresent(found.orders().get(i)::add);
              }
            }
          });
      survey = found;
    }
    return survey;
  }

  private BadFile refusal(long line, int field, String text, String problem) {
    return new BadFile(
        line,
        "column \"" + columns.get(field).name() + "\": " + BadFile.quote(text) + " " + problem);
  }
}
