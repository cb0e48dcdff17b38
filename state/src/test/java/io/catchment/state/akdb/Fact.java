package io.catchment.state.akdb;

import io.catchment.state.akdb.Settings.Party;

/** A row of one of the tables that a feature reads. */
sealed interface Fact {
  /** A holder's row, whose entity is called {@code name} before links. */
  record Copy(Party holder, String id, String name, Integer value) implements Fact {}

  record Link(String holder, String knownAs, String entity) implements Fact {}

  record Acceptance(String holder, String entity, String found, String expected) implements Fact {}
}
