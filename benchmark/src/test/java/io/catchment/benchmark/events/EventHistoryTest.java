package io.catchment.benchmark.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventHistoryTest {
  private static final int CHANGES = 40_000;

  @TempDir Path folder;

  @Test
  void areSeededWithAQuarterEditsAndSomeRepeats() throws IOException {
    for (EventHistory events :
        List.of(
            Shop.events(CHANGES),
            Conferences.events(500, 100, CHANGES),
            Addresses.events(CHANGES),
            Students.events(CHANGES))) {
      EventHistory.Written written = events.writeOnce(folder.resolve("first")).get(1);
      List<String> lines = lines(written);

      assertThat(lines.equals(lines(events.writeOnce(folder.resolve("second")).get(1)))).isTrue();
      assertThat((long) lines.size()).isEqualTo(written.changes() + Changelog.PARTITIONS);
      assertThat(lines.stream().filter(line -> !line.contains("\"op\":\"c\"")).count())
          .as(events.name())
          .isBetween(CHANGES / 4 - 100L, CHANGES / 4 + 100L);
      assertThat(lines.size() - Set.copyOf(lines).size()).isBetween(CHANGES / 200, CHANGES / 100);
    }
  }

  private static List<String> lines(EventHistory.Written phase) throws IOException {
    List<String> lines = new ArrayList<>();
    for (int partition = 0; partition < Changelog.PARTITIONS; partition++) {
      lines.addAll(Files.readAllLines(Changelog.file(phase.folder(), partition)));
    }
    return lines;
  }
}
