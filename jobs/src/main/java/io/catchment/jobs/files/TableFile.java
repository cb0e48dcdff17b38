package io.catchment.jobs.files;

import io.catchment.schemas.pipeline.FileOptions;
import io.catchment.schemas.pipeline.FileOptions.Format;
import io.catchment.schemas.pipeline.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads the file that holds a table, a row at a time. */
public final class TableFile {
  public static final long MAX_BYTES = 4L << 30;

  /** Takes the rows. They count only once the whole file has been read. */
  public interface Rows {
    /**
     * Takes one row.
     *
     * @param texts for each wanted field, null or what {@link ValueText#parse} should be given
     * @param flaw why this may be no row of the table, if so
     */
    void accept(long line, List<@Nullable String> texts, @Nullable String flaw);
  }

  private TableFile() {}

  /**
   * Reads the whole file.
   *
   * @return the fields that are not required, and that the file does not have
   * @throws BadFile if the file is not, or not for certain, a version of the table
   */
  public static List<Wanted.Field> read(Path path, FileOptions options, Wanted wanted, Rows rows)
      throws IOException {
    if (Files.size(path) > MAX_BYTES) {
      throw new BadFile(
          0, "it is larger than the limit of " + (MAX_BYTES >> 30) + " GiB. Split it.");
    }
    TextFile file = TextFile.of(path, options.encoding());
    int first = file.firstCharacter();
    if (first < 0) {
      throw new BadFile(0, "it is empty.");
    }
    Format format = options.format() != null ? options.format() : format(path, first);
    Records records =
        switch (format) {
          case CSV, TSV -> new CsvRecords(file, options, format == Format.TSV, wanted);
          case JSON -> new JsonRecords(file, options.record(), wanted);
          case XML -> new XmlRecords(file, options.record(), wanted);
        };
    Notation notation = new Notation(records, options, wanted);
    return records.read(
        (line, cells, flaw) -> {
          List<@Nullable String> texts = new ArrayList<>();
          for (int i = 0; i < cells.size(); i++) {
            texts.add(flaw != null ? cells.get(i) : notation.text(line, i, cells.get(i)));
          }
          rows.accept(line, texts, flaw);
        });
  }

  private static Format format(Path path, int firstCharacter) {
    return switch (Names.fold(StringUtils.substringAfterLast(path.toString(), '.'))) {
      case "csv" -> Format.CSV;
      case "tsv", "tab" -> Format.TSV;
      case "json", "jsonl", "ndjson" -> Format.JSON;
      case "xml" -> Format.XML;
      default ->
          switch (firstCharacter) {
            case '[', '{' -> Format.JSON;
            case '<' -> Format.XML;
            default -> Format.CSV;
          };
    };
  }
}
