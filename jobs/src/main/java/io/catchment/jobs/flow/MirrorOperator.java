package io.catchment.jobs.flow;

import io.catchment.jobs.intake.Rules;
import io.catchment.schemas.plan.TablePlan;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ValueText;
import io.catchment.state.batch.Budget;
import io.catchment.state.mirror.Ceilings;
import io.catchment.state.mirror.Layout;
import io.catchment.state.mirror.Mirror;
import io.catchment.state.mirror.RowEvent;
import io.catchment.state.sources.SourceTotals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs the {@link Mirror} of one table. */
final class MirrorOperator extends EpochOperator<Delta>
    implements OneInputStreamOperator<RowEvent, Delta>, Mirror.Listener {
  private static final long serialVersionUID = 1L;

  private final TablePlan table;
  private final List<String> columns;
  private final Map<Row, Long> missing = new HashMap<>();
  private transient Rules rules;
  private transient ListState<Row> savedCeilings;
  private transient Ceilings ceilings;
  private transient Mirror mirror;

  MirrorOperator(TablePlan table) {
    this.table = table;
    this.columns = table.columns().stream().map(Column::name).toList();
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    ListState<Row> layout = context.getOperatorStateStore().getUnionListState(rowList("layout"));
    savedCeilings = context.getOperatorStateStore().getUnionListState(rowList("ceilings"));
    ceilings = Ceilings.restore(rows(savedCeilings));
    Row first = rows(layout).stream().findFirst().orElse(Row.of(columns.toArray()));
    layout.update(List.of(first));
    List<String> stored = new ArrayList<>();
    for (RowReader names = first.reader(); names.hasNext(); ) {
      stored.add(names.text());
    }
    rules = new Rules(table);
    mirror = new Mirror(store(), ceilings, new Layout(stored, columns), Budget.DEFAULT_BYTES, this);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    savedCeilings.update(ceilings.snapshot());
  }

  @Override
  public void processElement(StreamRecord<RowEvent> record) {
    mirror.accept(record.getValue());
  }

  @Override
  void drain(long epoch) {
    mirror.flush();
    missing.forEach(
        (origin, more) -> emit(Side.SIGNALS, Signal.lacksMoreRows(table.name(), origin, more)));
    missing.clear();
  }

  @Override
  public void missing(Row shard, long rows) {
    Row origin = Row.of((Object) shard.reader().bytes());
    missing.merge(origin, rows, (a, b) -> a + b == 0 ? null : a + b);
  }

  @Override
  public void changed(Row row, long weight) {
    emit(new Delta(0, Row.EMPTY, row, weight));
  }

  @Override
  public void unreadable(Row known, long weight) {
    emit(Side.UNREADABLE, new Delta(0, Row.EMPTY, known, weight));
  }

  @Override
  public void unheld(Row complaint) {
    reject(complaint, 1);
  }

  @Override
  public void stale(Row source) {
    Object value = source.reader().value(table.table().source().type());
    String name = value == null ? null : ValueText.of(value);
    emit(Side.SOURCES, SourceTotals.count(name, table.name(), SourceTotals.STALE, 1));
  }

  @Override
  public boolean admits(Row row, Row complaint) {
    Optional<Row> rejection = rules.reject(row, complaint);
    rejection.ifPresent(found -> reject(found, 1));
    return rejection.isEmpty();
  }
}
