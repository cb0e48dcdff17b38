package io.catchment.schemas.pipeline;

import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about a file that holds a table. What is null is found from the file itself.
 *
 * @param dateFormat a pattern such as {@code dd/MM/yyyy}
 * @param header whether a line of a delimited file names its columns
 * @param totalRow whether a last row that starts with "Total" is a sum, and so no row of the table
 * @param nulls the texts that mean NULL, besides the empty one
 * @param record the repeated XML element, or the JSON field that holds the array
 */
public record FileOptions(
    @Nullable Format format,
    @Nullable Character delimiter,
    @Nullable String encoding,
    @Nullable String dateFormat,
    @Nullable Character decimalMark,
    boolean header,
    @Nullable Boolean totalRow,
    Set<String> nulls,
    @Nullable String record)
    implements Serializable {
  public static final FileOptions NONE =
      new FileOptions(null, null, null, null, null, true, null, Set.of(), null);

  /** JSON is an array of objects, or one object after another. */
  public enum Format {
    CSV,
    TSV,
    JSON,
    XML
  }

  public FileOptions {
    nulls = Set.copyOf(nulls);
  }
}
