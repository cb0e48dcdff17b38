package io.catchment.schemas.pipeline;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One fact that several holders store.
 *
 * @param holders the supplier, then its users
 */
public record Feature(
    String name, Coherence coherence, Paradigm paradigm, List<Holder> holders, Place place)
    implements Serializable {

  public Feature {
    holders = List.copyOf(holders);
  }

  /** Whether a value that only users hold is a fault (strong) or not (weak). */
  public enum Coherence {
    STRONG,
    WEAK
  }

  /** Whether one value is enough to test an entity (active) or it takes two (passive). */
  public enum Paradigm {
    ACTIVE,
    PASSIVE
  }

  /** A supplier may decide the value; a user only copies it. */
  public enum Role {
    SUPPLIER,
    USER
  }

  /**
   * A place that stores the feature.
   *
   * @param settle how long a message to this holder must stand before it is sent
   */
  public record Holder(
      String name,
      Role role,
      String table,
      @Nullable Sql where,
      List<Sql> entity,
      Sql value,
      Duration settle,
      Place place)
      implements Serializable {
    public Holder {
      entity = List.copyOf(entity);
    }
  }
}
