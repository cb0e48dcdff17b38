package io.catchment.state.reduce;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.catchment.schemas.plan.Aggregate;
import io.catchment.schemas.plan.Step;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.Values;
import io.catchment.state.store.StateMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one group's aggregates need to know of one argument. Stored as the number of its values,
 * their sum, the same two for its distinct values, and the root of its {@link SortedCounts}. What
 * no aggregate needs stays 0 or empty.
 */
final class Accumulator {
  /**
   * What is kept of an argument.
   *
   * @param sum for SUM, where a delete subtracts
   * @param values for MIN and MAX, where a delete uncovers the runner-up, and for DISTINCT
   */
  record Needs(ColumnType type, boolean sum, boolean distinctSum, boolean values) {
    static Needs of(Step.Reduce step, int argument) {
      List<Aggregate> own =
          step.aggregates().stream().filter(a -> a.argument() == argument).toList();
      return new Needs(
          step.arguments().get(argument).type(),
          own.stream().anyMatch(a -> a.function() == Aggregate.Function.SUM && !a.distinct()),
          own.stream().anyMatch(a -> a.function() == Aggregate.Function.SUM && a.distinct()),
          own.stream()
              .anyMatch(
                  a ->
                      a.distinct()
                          || a.function() == Aggregate.Function.MIN
                          || a.function() == Aggregate.Function.MAX));
    }

    /** The bytes tell 1.0 from 1.00, so that taking one away leaves the other. */
    private int compare(Row a, Row b) {
      int order =
          Values.compare(
              requireNonNull(a.reader().value(type)), requireNonNull(b.reader().value(type)));
      return order != 0 ? order : a.compareTo(b);
    }
  }

  static final Row NOTHING = Row.of(0, Row.EMPTY, 0, Row.EMPTY, Row.EMPTY);

  private final Needs needs;
  private final Sum sum;
  private final Sum distinctSum;
  private final SortedCounts values;
  private final Map<Row, Long> unsettled = new HashMap<>();
  private long count;
  private long distinctCount;

  Accumulator(Needs needs, StateMap pages, RowReader stored) {
    this.needs = needs;
    count = stored.integer();
    sum = Sum.of(needs.type(), stored.row());
    distinctCount = stored.integer();
    distinctSum = Sum.of(needs.type(), stored.row());
    values = new SortedCounts(pages, needs::compare, stored.row());
  }

  /**
   * Adds a value that is not NULL, as a row of one field. Its whole effect waits for {@link
   * #settle}.
   */
  void add(Row value, long weight) {
    count = Math.addExact(count, weight);
    if (needs.sum()) {
      sum.add(value, needs.type(), weight);
    }
    if (needs.values()) {
      unsettled.merge(value, weight, Math::addExact);
    }
  }

  void settle() {
    values.add(unsettled, this::addDistinct);
    unsettled.clear();
  }

  /** Appends the result of an aggregate of this argument. */
  void result(Aggregate aggregate, RowWriter row) {
    long counted = aggregate.distinct() ? distinctCount : count;
    switch (aggregate.function()) {
      case COUNT -> row.integer(counted);
      case SUM ->
          row.value(
              counted == 0
                  ? null
                  : (aggregate.distinct() ? distinctSum : sum).value(aggregate.type()));
      case MIN -> row.fields(requireNonNullElse(values.least(), Row.NULL));
      case MAX -> row.fields(requireNonNullElse(values.greatest(), Row.NULL));
    }
  }

  void save(RowWriter stored) {
    stored
        .integer(count)
        .value(sum.encode())
        .integer(distinctCount)
        .value(distinctSum.encode())
        .value(values.encode());
  }

  private void addDistinct(Row value, long sign) {
    distinctCount += sign;
    if (needs.distinctSum()) {
      distinctSum.add(value, needs.type(), sign);
    }
  }
}
