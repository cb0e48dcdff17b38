package io.catchment.jobs.input.postgres;

import io.catchment.schemas.pipeline.Mistake;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers what several checks find, so that the user hears of it all at once. */
final class Findings {
  interface Check {
    void run() throws SQLException;
  }

  private final Selection selection;
  private final Set<String> reasons = new LinkedHashSet<>();

  Findings(Selection selection) {
    this.selection = selection;
  }

  void note(Check check) throws SQLException {
    try {
      check.run();
    } catch (Mistake mistake) {
      add(selection.reason(mistake));
    }
  }

  void add(String reason) {
    reasons.add(reason);
  }

  List<String> reasons() {
    return List.copyOf(reasons);
  }

  void throwIfAny() {
    if (reasons.size() == 1) {
      throw selection.place().mistake(reasons.iterator().next());
    }
    if (reasons.size() > 1) {
      var all = new StringBuilder(reasons.size() + " things stand in the way.");
      int number = 0;
      for (String reason : reasons) {
        all.append(" (").append(++number).append(") ").append(reason);
      }
      throw selection.place().mistake(all.toString());
    }
  }
}
