package io.catchment.schemas.types;

import java.io.Serializable;

/** A name with a type. */
public record Column(String name, ColumnType type) implements Serializable {
  @Override
  public String toString() {
    return name + " " + type;
  }
}
