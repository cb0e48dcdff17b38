package io.catchment.jobs.flow;

import io.catchment.jobs.intake.ProblemReport;
import io.catchment.jobs.wire.Codec;
import io.catchment.jobs.wire.WireType;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** What operators tell the one that closes epochs, and those that wait for inputs to load. */
record Signal(Kind kind, String name, String detail, long number, Row rows) {
  static final WireType<Signal> TYPE = new WireType<>(Wire.CODEC);

  enum Kind {
    /**
     * The part {@code detail} of the input {@code name}, which has {@code number} parts, is caught
     * up.
     */
    CAUGHT_UP,
    /** {@code number} more records are in the stream {@code name}, at the epoch {@code detail}. */
    PUBLISHED,
    /** The running total {@code name} changes by {@code number}. */
    COUNTED,
    /**
     * A rebuild has read {@code number} more changes to the table {@code name} than the output had
     * counted.
     */
    RECOUNTED,
    /** {@code rows} are all the problems of the part {@code detail} of the input {@code name}. */
    PROBLEMS,
    /** {@code rows} are an origin, and what to report while it lacks rows. */
    MAY_LACK_ROWS,
    /**
     * The mirror of the table {@code name} lacks {@code number} more rows of the origin {@code
     * rows}.
     */
    LACKS_MORE_ROWS,
    /** As {@link #MAY_LACK_ROWS}, and its version has {@code number} rows that no mirror counts. */
    LACKS_ROWS,
    /**
     * {@code number} more rows are as the finding {@code rows} says; see {@link FeatureProblems}.
     */
    FOUND,
    /** {@code rows} are a holder and one of its sources, which must hold every entity. */
    REQUIRED,
    /** The user should hear {@code detail} once. */
    WARNING
  }

  Signal(Kind kind, String name, String detail, long number) {
    this(kind, name, detail, number, Row.EMPTY);
  }

  static Signal problems(String input, String part, List<ProblemReport> open) {
    Row rows = Row.of(open.stream().map(ProblemReport::encode).toArray());
    return new Signal(Kind.PROBLEMS, input, part, 0, rows);
  }

  /** What {@link #problems(String, String, List)} was given. */
  List<ProblemReport> problems() {
    List<ProblemReport> open = new ArrayList<>();
    for (RowReader reader = rows.reader(); reader.hasNext(); ) {
      open.add(ProblemReport.decode(reader.row()));
    }
    return open;
  }

  static Signal mayLackRows(Row origin, ProblemReport report) {
    return new Signal(Kind.MAY_LACK_ROWS, "", "", 0, Row.of(origin, report.encode()));
  }

  static Signal lacksMoreRows(String table, Row origin, long more) {
    return new Signal(Kind.LACKS_MORE_ROWS, table, "", more, origin);
  }

  static Signal lacksRows(Row origin, ProblemReport report, long rows) {
    return new Signal(Kind.LACKS_ROWS, "", "", rows, Row.of(origin, report.encode()));
  }

  static Signal found(Row finding, long more) {
    return new Signal(Kind.FOUND, "", "", more, finding);
  }

  static Signal required(int holder, String source) {
    return new Signal(Kind.REQUIRED, "", "", 0, Row.of(holder, source));
  }

  static Signal counted(String total, long more) {
    return new Signal(Kind.COUNTED, total, "", more);
  }

  static Signal recounted(String table, long more) {
    return new Signal(Kind.RECOUNTED, table, "", more);
  }

  static Signal warning(String text) {
    return new Signal(Kind.WARNING, "", text, 0);
  }

  private enum Wire implements Codec<Signal> {
    CODEC;

    @Override
    public Class<Signal> type() {
      return Signal.class;
    }

    @Override
    public void write(Signal signal, DataOutputView out) throws IOException {
      Codec.writeRow(
          Row.of(signal.kind().name(), signal.name(), signal.detail(), signal.number()), out);
      Codec.writeRow(signal.rows(), out);
    }

    @Override
    public Signal read(DataInputView in) throws IOException {
      RowReader reader = Codec.readRow(in).reader();
      return new Signal(
          Kind.valueOf(reader.text()),
          reader.text(),
          reader.text(),
          reader.integer(),
          Codec.readRow(in));
    }
  }
}
