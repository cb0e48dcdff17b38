package io.catchment.schemas.pipeline;

import java.io.Serializable;

/**
 * A query to keep up to date.
 *
 * @param relevance the highest level to work out, or {@link #ALL_LEVELS}
 */
public record View(String name, Sql sql, int relevance, Place place) implements Serializable {
  public static final int ALL_LEVELS = Integer.MAX_VALUE;
}
