package io.catchment.jobs.flow;

import io.catchment.schemas.plan.Network;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.state.batch.Batch;
import io.catchment.state.batch.Budget;
import io.catchment.state.relevance.Router;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.util.OutputTag;

/**
 * Takes an operator's part of a view's {@link Network} to the side outputs, netting what fans in.
 */
final class Outbox implements Router.Destinations {
  private final EpochOperator<?> operator;
  private final Row view;
  private final int firstVia;
  private final List<OutputTag<Delta>> stageOfMeet;
  private final Batch totals = new Batch(Budget.DEFAULT_BYTES);
  private final Batch witnesses = new Batch(Budget.DEFAULT_BYTES);

  /** What an operator needs to know of the view, without the rows that its plan carries. */
  record Address(String view, int firstVia, List<Network.Meet> meets) implements Serializable {}

  Outbox(EpochOperator<?> operator, Address address) {
    this.operator = operator;
    this.view = Row.of(address.view());
    this.firstVia = address.firstVia();
    this.stageOfMeet = address.meets().stream().map(meet -> Side.stage(meet.stage())).toList();
  }

  @Override
  public void toMeet(int meet, Delta delta) {
    operator.emit(stageOfMeet.get(meet), delta);
  }

  @Override
  public void toTotal(Delta delta) {
    totals.add(new Delta(delta.side(), view, delta.row(), delta.weight()));
    if (totals.isFull()) {
      flush();
    }
  }

  @Override
  public void toSource(Delta delta) {
    witnesses.add(new Delta(firstVia + delta.side(), delta.key(), delta.row(), delta.weight()));
    if (witnesses.isFull()) {
      flush();
    }
  }

  void flush() {
    flush(totals, Side.TOTALS);
    flush(witnesses, Side.WITNESSES);
  }

  private void flush(Batch batch, OutputTag<Delta> side) {
    batch.drain(
        (key, changes) ->
            changes.forEach(
                c -> operator.emit(side, new Delta(c.side(), key, c.row(), c.weight()))));
  }
}
