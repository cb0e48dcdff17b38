package io.catchment.schemas.pipeline;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table as its database names it. A part that is not known is null. */
public record PhysicalTable(@Nullable String database, @Nullable String schema, String table)
    implements Serializable {
  @Override
  public String toString() {
    return Stream.of(database, schema, table).filter(Objects::nonNull).collect(joining("."));
  }
}
