package io.catchment.jobs.intake;

import io.catchment.schemas.pipeline.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each wanted field a slot, and finds it by a name in any case. */
final class FieldNames {
  static final int UNWANTED = -1;

  private static final int MOST_REMEMBERED = 10_000;

  private final List<String> wanted = new ArrayList<>();
  private final Map<String, Integer> slots = new HashMap<>();
  private final Map<String, Integer> bySpelling = new HashMap<>();

  FieldNames(Collection<String> names) {
    for (String name : names) {
      if (slots.putIfAbsent(Names.fold(name), wanted.size()) == null) {
        wanted.add(name);
      }
    }
  }

  int size() {
    return wanted.size();
  }

  int slotOf(String name) {
    Integer slot = bySpelling.get(name);
    if (slot == null) {
      slot = slots.getOrDefault(Names.fold(name), UNWANTED);
      if (bySpelling.size() < MOST_REMEMBERED) {
        bySpelling.put(name, slot);
      }
    }
    return slot;
  }

  boolean isSpelled(int slot, String name) {
    return wanted.get(slot).equals(name);
  }
}
