package io.catchment.schemas.pipeline;

import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an input's events are written.
 *
 * @param orderBy paths into an event whose values number it, the most significant first
 * @param binary how bytes are written where they come as text; null if the user has not said
 * @param timeZone of timestamps that name none; null if the user has not said
 * @param acceptGaps the gaps that were found up to this time no longer count; null for none
 */
public record EventForm(
    Format format,
    List<String> orderBy,
    @Nullable Binary binary,
    @Nullable ZoneId timeZone,
    @Nullable Instant acceptGaps)
    implements Serializable {

  /** What inputs that write their own events hand over. */
  public static final EventForm DEFAULT =
      new EventForm(Format.DEBEZIUM_JSON, List.of(), null, null, null);

  /** The values of {@code format}. */
  public enum Format {
    DEBEZIUM_JSON,
    DEBEZIUM_AVRO,
    CANAL_JSON,
    MAXWELL_JSON,
    FLAT_JSON;

    /** Whether its values are encoded as Debezium's are. */
    public boolean isDebezium() {
      return this != CANAL_JSON && this != MAXWELL_JSON;
    }

    /** As a pipeline file has it. */
    public String spelling() {
      return Names.fold(name()).replace('_', '-');
    }
  }

  /** The values of {@code binary}. */
  public enum Binary {
    BASE64,
    HEX
  }

  public EventForm {
    orderBy = List.copyOf(orderBy);
  }

  public boolean isOrdered() {
    return !orderBy.isEmpty();
  }
}
