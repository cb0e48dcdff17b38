package io.catchment.jobs.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catchment.jobs.expr.Projection;
import io.catchment.jobs.intake.Rejection;
import io.catchment.jobs.json.Json;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.BadValue;
import java.io.Serializable;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Filters and projects rows, and gives them as one side of the next keyed operator. Holds nothing.
 *
 * <p>A row on which an expression fails is left out, and so is its retraction, which fails alike.
 * Both are reported with their sign, so a failure that lasts less than an epoch is not reported at
 * all.
 */
class ComputeOperator extends EpochOperator<Delta> implements OneInputStreamOperator<Delta, Delta> {
  private static final long serialVersionUID = 1L;

  /** Whose expression it is: {@code kind} is view or feature. */
  record Owner(String kind, String name) implements Serializable {
    /** The name of one of the owner's operators. */
    String path(String part) {
      return kind + "/" + name + "/" + part;
    }
  }

  private final Step.Compute step;
  private final Owner owner;
  private final int side;
  private final int keyWidth;
  private transient Projection projection;

  ComputeOperator(Step.Compute step, Owner owner, int side, int keyWidth) {
    this.step = step;
    this.owner = owner;
    this.side = side;
    this.keyWidth = keyWidth;
  }

  @Override
  public void open() {
    projection = new Projection(step);
  }

  @Override
  public final void processElement(StreamRecord<Delta> record) {
    Delta input = record.getValue();
    Delta result;
    try {
      if (!projection.select(input.row())) {
        return;
      }
      result =
          new Delta(
              side,
              projection.outputs(0, keyWidth),
              projection.outputs(keyWidth, projection.width()),
              input.weight());
    } catch (BadValue e) {
      reject(failure(input.row(), e).encode(), input.weight());
      return;
    }
    computed(result);
  }

  void computed(Delta delta) {
    emit(delta);
  }

  @Override
  void drain(long epoch) {}

  private Rejection failure(Row row, BadValue cause) {
    String table =
        step.input() instanceof Step.Scan scan
            ? scan.table()
            : step.input() instanceof Step.Constant rows ? rows.origin() : null;
    return new Rejection(
        null,
        null,
        owner.kind()
            + " \""
            + owner.name()
            + "\" leaves out a row"
            + (table == null ? "" : " of table \"" + table + "\"")
            + ": "
            + cause.reason(),
        new String(
            new Json().write(json -> Json.writeRow(json, step.input().columns(), row)), UTF_8),
        table,
        null,
        owner.kind().equals("view") ? owner.name() : null);
  }
}
