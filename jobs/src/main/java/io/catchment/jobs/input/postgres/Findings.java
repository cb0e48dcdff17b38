package io.catchment.jobs.input.postgres;

import io.catchment.schemas.pipeline.Mistake;
import io.catchment.schemas.pipeline.Place;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Gathers what several checks find, so that the user hears of it all at once. */
final class Findings {
  interface Check {
    void run() throws SQLException;
  }

  private final Place place;
  private final Set<String> problems = new LinkedHashSet<>();

  Findings(Place place) {
    this.place = place;
  }

  void note(Check check) throws SQLException {
    try {
      check.run();
    } catch (Mistake mistake) {
      problems.add(StringUtils.substringAfter(mistake.getMessage(), place.say("")));
    }
  }

  void throwIfAny() {
    if (problems.size() == 1) {
      throw place.mistake(problems.iterator().next());
    }
    if (problems.size() > 1) {
      var all = new StringBuilder(problems.size() + " things stand in the way.");
      int number = 0;
      for (String problem : problems) {
        all.append(" (").append(++number).append(") ").append(problem);
      }
      throw place.mistake(all.toString());
    }
  }
}
