package io.catchment.schemas.pipeline;

import io.catchment.schemas.types.Column;
import io.catchment.schemas.types.ColumnType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One fact that several holders store.
 *
 * @param compare an expression of {@code value}, under which values are equal
 * @param tolerance how far a number may lie from the reference value and still count as it
 * @param holders the suppliers in order of priority, then the users in order of name
 */
public record Feature(
    String name,
    Coherence coherence,
    Paradigm paradigm,
    OnConflict onConflict,
    @Nullable Sql compare,
    BigDecimal tolerance,
    @Nullable Decisions links,
    @Nullable Decisions accepted,
    boolean publishEntities,
    List<Holder> holders,
    Place place)
    implements Serializable {

  public Feature {
    holders = List.copyOf(holders);
  }

  public int supplierCount() {
    int count = 0;
    for (Holder holder : holders) {
      count += holder.role() == Role.SUPPLIER ? 1 : 0;
    }
    return count;
  }

  /** Every table that the feature reads. */
  public List<String> tables() {
    return Stream.concat(
            holders.stream().map(Holder::table),
            Stream.concat(Stream.ofNullable(links), Stream.ofNullable(accepted))
                .map(Decisions::table))
        .distinct()
        .toList();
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

  /** Whether suppliers that disagree are all told (report) or the first one wins (priority). */
  public enum OnConflict {
    REPORT,
    PRIORITY
  }

  /**
   * A table of people's decisions: links, or accepted mismatches.
   *
   * @param columns the table's own, in the order of {@link #LINK_COLUMNS} or {@link
   *     #ACCEPTED_COLUMNS}
   */
  public record Decisions(String table, List<Column> columns) implements Serializable {
    public static final List<String> LINK_COLUMNS = List.of("holder", "known_as", "entity");
    public static final List<String> ACCEPTED_COLUMNS =
        List.of("holder", "entity", "found", "expected");

    public Decisions {
      columns = List.copyOf(columns);
    }
  }

  /** A supplier may decide the value; a user only copies it. */
  public enum Role {
    SUPPLIER,
    USER
  }

  /**
   * A place that stores the feature.
   *
   * @param required whether this user must hold the value whenever a supplier does
   * @param settle how long a message to this holder must stand before it is sent
   */
  public record Holder(
      String name,
      Role role,
      String table,
      @Nullable Sql where,
      List<Sql> entity,
      Sql value,
      boolean required,
      Duration settle,
      Place place)
      implements Serializable {
    public Holder {
      entity = List.copyOf(entity);
    }
  }

  /** What {@code compare} reads: a table whose one column is the value, and also its source. */
  public static Table scopeOfCompare(ColumnType valueType, Place place) {
    List<Column> value = List.of(new Column("value", valueType));
    return new Table(
        "compare", value, List.of(), "value", false, Map.of(), Set.of(), Map.of(), null, List.of(),
        null, place);
  }
}
