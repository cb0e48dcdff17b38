package io.catchment.state.akdb.rows;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.plan.FeaturePlan;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.akdb.Tuple;
import io.catchment.state.akdb.message.Acceptances;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of {@code links} or {@code accepted} into deltas. Both are texts: a holder's name,
 * an entity's name, and what has been decided about the two. A delta has the entity's name as its
 * key, and the holder's position and the decision as its row. A row that is not for this feature
 * gives none.
 */
public final class DecisionRows {
  private final FeaturePlan plan;
  private final List<String> holders;
  private final int side;
  private final UnaryOperator<String> unexported;

  /** {@code unexported} takes from a text what an export may have added to it. */
  public DecisionRows(FeaturePlan plan, UnaryOperator<String> unexported) {
    this.plan = plan;
    this.holders = plan.feature().holders().stream().map(Feature.Holder::name).toList();
    this.side = side(plan.feature());
    this.unexported = unexported;
  }

  /** The side after those of the holders. */
  public static int side(Feature feature) {
    return feature.holders().size();
  }

  public List<Delta> link(Row row, long weight) {
    RowReader reader = row.reader();
    String holder = reader.textOrNull();
    String knownAs = reader.textOrNull();
    String entity = reader.textOrNull();
    return knownAs == null || entity == null || !isFor(null, holder, null)
        ? List.of()
        : List.of(
            new Delta(side, Row.of(knownAs), Row.of(holders.indexOf(holder), entity), weight));
  }

  /** One for each message that the row may have been copied from. */
  public List<Delta> acceptances(Row row, long weight) {
    RowReader reader = row.reader();
    String holder = reader.textOrNull();
    String entity = reader.textOrNull();
    String found = reader.textOrNull();
    String expected = reader.textOrNull();
    String feature = reader.textOrNull();
    String column = reader.textOrNull();
    List<Delta> deltas = new ArrayList<>();
    if (entity == null || !isFor(feature, holder, column)) {
      return deltas;
    }
    for (int place : columns(column, isBlank(found) && isBlank(expected))) {
      for (String was : readings(found)) {
        for (String wanted : readings(expected)) {
          Row accepted =
              new Acceptances.Accepted(holders.indexOf(holder), was, wanted, place).encode();
          for (String name : new HashSet<>(List.of(entity, unexported.apply(entity)))) {
            deltas.add(new Delta(side, Row.of(name), accepted, weight));
          }
        }
      }
    }
    return deltas;
  }

  /** Whether a decision with these names is for this feature. It may leave out two of them. */
  public boolean isFor(@Nullable String feature, @Nullable String holder, @Nullable String column) {
    return holder != null
        && holders.contains(holder)
        && (isBlank(feature) || plan.name().equals(feature))
        && (isBlank(column) || !columns(column, false).isEmpty());
  }

  /** A row that names no column is for any, unless it has no values: then it is for whole rows. */
  private List<Integer> columns(@Nullable String column, boolean noValues) {
    if (!isBlank(column)) {
      return readings(column).stream().flatMap(name -> plan.valueOf(name).stream()).toList();
    }
    return noValues || !plan.feature().hasColumns()
        ? List.of(Tuple.WHOLE)
        : IntStream.range(0, plan.values().size()).boxed().toList();
  }

  /** A spreadsheet cannot tell NULL from the empty text, and a key cannot hold NULL. */
  private List<@Nullable String> readings(@Nullable String text) {
    return text == null || text.isEmpty()
        ? Arrays.asList(null, "")
        : Stream.of(text, unexported.apply(text)).distinct().toList();
  }

  private static boolean isBlank(@Nullable String text) {
    return text == null || text.isEmpty();
  }
}
