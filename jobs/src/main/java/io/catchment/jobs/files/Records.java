package io.catchment.jobs.files;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a file in one format. They can be read any number of times. */
interface Records {
  int MAX_NESTING = 100;

  /** Takes the text of each wanted field, as it is in the file; null if the record has none. */
  interface Sink {
    /** The flaw, if any, says why the record may be no row of the table. */
    void accept(long line, List<@Nullable String> cells, @Nullable String flaw) throws IOException;
  }

  /** How far the format settles that the dot in 1.234 comes before decimals. */
  enum Dot {
    ALWAYS,
    UNLESS_SHOWN_OTHERWISE,
    UNKNOWN
  }

  /** Gives the wanted fields that the file does not have at all. */
  List<Wanted.Field> read(Sink sink) throws IOException;

  Dot dot();

  /** Whether the format has a way to write NULL other than as empty text. */
  default boolean hasNull() {
    return false;
  }
}
