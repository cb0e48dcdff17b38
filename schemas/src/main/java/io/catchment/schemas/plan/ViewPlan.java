package io.catchment.schemas.plan;

import io.catchment.schemas.pipeline.Place;
import io.catchment.schemas.types.Column;
import java.io.Serializable;
import java.util.List;

/**
 * How a view is kept.
 *
 * @param result gives the view's columns, then the fields that name the sources of each derivation
 */
public record ViewPlan(
    String name, List<Column> columns, Step.Compute result, List<Mention> mentions, Place place)
    implements Serializable {

  /**
   * One use of a table in the view.
   *
   * @param source a derivation's source at this mention, over the fields after the view's columns
   * @param hasLevel over one field, a source: not TRUE only if it can never change the view here
   * @param decided whether each source that passes {@code hasLevel} is known to have a level
   */
  public record Mention(String alias, String table, Expr source, Expr hasLevel, boolean decided)
      implements Serializable {}

  public String stream() {
    return Streams.view(name);
  }
}
