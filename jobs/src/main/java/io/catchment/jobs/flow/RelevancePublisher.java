package io.catchment.jobs.flow;

import io.catchment.jobs.expr.Evaluator;
import io.catchment.schemas.pipeline.Pipeline;
import io.catchment.schemas.pipeline.Table;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.Streams;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.types.BadValue;
import io.catchment.schemas.types.ValueText;
import io.catchment.state.batch.Change;
import io.catchment.state.relevance.Levels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.jspecify.annotations.Nullable;

/** Publishes the {@link Levels} that have changed. */
final class RelevancePublisher extends Publisher.OfDeltas {
  private static final long serialVersionUID = 1L;

  private transient Levels levels;

  RelevancePublisher(Plan plan) {
    super(plan);
  }

  @Override
  public void open() {
    super.open();
    Pipeline pipeline = plan.pipeline();
    List<Levels.Via> vias = new ArrayList<>();
    for (ViewPlan view : plan.views()) {
      for (ViewPlan.Mention mention : view.mentions()) {
        Table table = pipeline.table(mention.table());
        boolean oneIsExact = view.mentions().size() == 1 && mention.decided();
        vias.add(
            new Levels.Via(
                view.name(),
                mention.alias(),
                Levels.scopeOf(table),
                hasLevel(mention, table),
                oneIsExact));
      }
    }
    levels = new Levels(store, vias);
    pipeline.sources().forEach(source -> declare(source, Levels.ANY_SOURCE_COLUMN));
    for (Table table : pipeline.tables()) {
      if (table.sourceColumn() == null) {
        pipeline
            .inputsOf(table.name())
            .forEach(
                input ->
                    input
                        .fixedSource()
                        .ifPresent(source -> declare(source, Levels.scopeOf(table))));
      }
    }
  }

  @Override
  void apply(Row source, List<Change> changes, long epoch) {
    levels
        .apply(source, changes, epoch)
        .forEach(record -> publish(encoder(Streams.RELEVANCE).record(epoch, record)));
  }

  /** Every subtask reads the whole list, and takes the sources that it holds. */
  private void declare(String source, String scope) {
    Delta known = Levels.known(source, scope);
    AbstractKeyedStateBackend<?> backend = (AbstractKeyedStateBackend<?>) getKeyedStateBackend();
    if (backend
        .getKeyGroupRange()
        .contains(
            KeyGroupRangeAssignment.assignToKeyGroup(
                known.key(), backend.getNumberOfKeyGroups()))) {
      add(known);
    }
  }

  /** An integer column can name only the sources that are an integer's own text. */
  private static Predicate<String> hasLevel(ViewPlan.Mention mention, Table table) {
    Predicate<@Nullable Object> test = Evaluator.test(mention.hasLevel());
    return source -> {
      try {
        Object value = ValueText.parse(source, table.source().type());
        return ValueText.of(value).equals(source) && test.test(value);
      } catch (BadValue e) {
        return false;
      }
    };
  }
}
