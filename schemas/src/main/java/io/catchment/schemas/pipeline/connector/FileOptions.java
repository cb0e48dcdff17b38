package io.catchment.schemas.pipeline.connector;

import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about a file that holds a table. What is null is found from the file itself.
 *
 * @param dateFormat a pattern such as {@code dd/MM/yyyy}
 * @param header whether a line of a delimited file names its columns
 * @param totalRow whether a last row that starts with "Total" is a sum, and so no row of the table
 * @param footer how many rows at the end are notes
 * @param nulls the texts that mean NULL, besides the empty one
 * @param record the repeated XML element, or the JSON field that holds the array
 * @param sheet the one of a workbook that holds the table
 */
public record FileOptions(
    @Nullable Format format,
    @Nullable Character delimiter,
    @Nullable String encoding,
    @Nullable String dateFormat,
    @Nullable Character decimalMark,
    boolean header,
    @Nullable Boolean totalRow,
    int footer,
    Set<String> nulls,
    @Nullable String record,
    @Nullable String sheet)
    implements Serializable {
  public static final FileOptions NONE =
      new FileOptions(null, null, null, null, null, true, null, 0, Set.of(), null, null);

  /** JSON is an array of objects, or one object after another. */
  public enum Format {
    CSV,
    TSV,
    JSON,
    XML,
    XLSX
  }

  public FileOptions {
    nulls = Set.copyOf(nulls);
  }
}
