package io.catchment.state.akdb;

import io.catchment.state.akdb.Settings.Party;
import java.util.Collections;
import java.util.List;

/** A row of one of the tables that a feature reads. */
sealed interface Fact {
  /** A holder's row, whose entity is called {@code name} before links. */
  record Copy(Party holder, String source, String id, String name, List<Integer> values)
      implements Fact {
    Copy(Party holder, String id, String name, Integer value) {
      this(holder, "source", id, name, Collections.singletonList(value));
    }
  }

  /** A holder's row that was rejected. */
  record Rejected(Party holder, String source, String id, String name) implements Fact {}

  record Link(String holder, String knownAs, String entity) implements Fact {}

  record Acceptance(
      String holder, String entity, String found, String expected, String feature, String column)
      implements Fact {
    Acceptance(String holder, String entity, String found, String expected) {
      this(holder, entity, found, expected, null, null);
    }
  }
}
