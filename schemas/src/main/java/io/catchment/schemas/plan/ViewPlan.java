package io.catchment.schemas.plan;

import io.catchment.schemas.pipeline.View;
import io.catchment.schemas.types.Column;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * How a view is kept.
 *
 * @param result gives the view's columns, then the fields that name the sources of each derivation
 * @param mentions without the static tables
 */
public record ViewPlan(
    View view,
    List<Column> columns,
    Step.Compute result,
    List<Mention> mentions,
    Network network,
    Reasoning reasoning)
    implements Serializable {

  /**
   * One use of a table in the view.
   *
   * @param source a derivation's source at this mention, over the fields after the view's columns
   * @param hasLevel over one field, a source: not TRUE only if it can never change the view here
   */
  public record Mention(String alias, String table, Expr source, Expr hasLevel, Network.Ways ways)
      implements Serializable {}

  /** How levels above 0 are found, named for what permits it. */
  public enum Strategy {
    /** None is asked for, or there is only one. */
    NONE,
    /**
     * Tables and the variables they share form a forest, so costs can be passed along its edges.
     */
    FOREST,
    /** There are few enough mentions to try each set of them as the real ones. */
    FEW_MENTIONS,
    /** Neither holds, so equalities are left out until the first does. Gives lower bounds. */
    RELAXED
  }

  /**
   * What the planner found, for people.
   *
   * @param doubts why a level above 0 may be lower than the true one; none if all are exact
   */
  public record Reasoning(Strategy strategy, List<String> constraints, List<String> doubts)
      implements Serializable {}

  public String name() {
    return view.name();
  }

  public String stream() {
    return Streams.view(name());
  }

  /** The highest level that is reported; it stands for all above it too. */
  public int highestLevel() {
    return Math.min(view.relevance(), mentions.size() - 1) + 1;
  }

  /** Whether a reported level is known to be the true one. */
  public boolean isExact(int level) {
    return level == 0
        || (reasoning.doubts().isEmpty()
            && (level <= view.relevance() || level == mentions.size()));
  }

  public ViewPlan mapSteps(UnaryOperator<Step.Compute> change) {
    return new ViewPlan(
        view, columns, change.apply(result), mentions, network.mapFeeds(change), reasoning);
  }
}
