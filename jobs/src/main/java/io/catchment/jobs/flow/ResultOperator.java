package io.catchment.jobs.flow;

import static java.util.Objects.requireNonNull;

import io.catchment.jobs.expr.Evaluator;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Fields;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.ValueText;
import io.catchment.state.batch.Batch;
import io.catchment.state.batch.Budget;
import io.catchment.state.relevance.Levels;
import java.util.List;

/** A view's last step. Emits its rows, and sums their weights by source into derivations. */
final class ResultOperator extends ComputeOperator {
  private static final long serialVersionUID = 1L;

  private final List<ViewPlan.Mention> mentions;
  private final boolean lineage;
  private final int firstVia;
  private final int sourceFields;
  private transient Fields fields;
  private transient Batch bySources;
  private transient List<Evaluator> sources;

  /** Takes the view's place among all views, and that of its first mention among all mentions. */
  ResultOperator(ViewPlan view, int index, int firstVia) {
    super(view.result(), new Owner("view", view.name()), index, view.columns().size());
    this.mentions = view.mentions();
    this.lineage = view.view().lineage();
    this.firstVia = firstVia;
    this.sourceFields = view.result().columns().size() - view.columns().size();
  }

  @Override
  public void open() {
    super.open();
    fields = new Fields(sourceFields);
    bySources = new Batch(Budget.DEFAULT_BYTES);
    sources = mentions.stream().map(mention -> Evaluator.of(mention.source())).toList();
  }

  @Override
  void computed(Delta delta) {
    emit(
        new Delta(
            delta.side(),
            delta.key(),
            lineage ? Row.of(names(delta.row()).toArray()) : Row.EMPTY,
            delta.weight()));
    bySources.add(new Delta(0, delta.row(), Row.EMPTY, delta.weight()));
    if (bySources.isFull()) {
      emitDerivations();
    }
  }

  @Override
  void drain(long epoch) {
    emitDerivations();
  }

  private void emitDerivations() {
    bySources.drain(
        (combination, sum) -> {
          List<String> names = names(combination);
          for (int i = 0; i < names.size(); i++) {
            emit(
                Side.RELEVANCE,
                Levels.derivations(names.get(i), firstVia + i, sum.get(0).weight()));
          }
        });
  }

  /** A derivation's source at each mention. */
  private List<String> names(Row combination) {
    fields.of(combination);
    return sources.stream()
        .map(source -> ValueText.of(requireNonNull(source.evaluate(fields))))
        .toList();
  }
}
