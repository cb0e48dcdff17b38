package io.catchment.jobs.input.changelog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Halt;
import io.catchment.jobs.testing.Damage;
import io.catchment.schemas.pipeline.Place;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinesTest {
  @TempDir Path folder;
  private Bookmark bookmark = Bookmark.START;

  /** Appends, and reads on from the last bookmark. */
  private List<String> append(String text) throws IOException {
    Files.writeString(
        folder.resolve("log"), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    List<String> read = new ArrayList<>();
    try (var lines = new Lines(Listing.of(folder).get(0), bookmark, new Place("p.yaml", 1, ""))) {
      while (lines.read(arrival -> read.add(describe(arrival)))) {}
      bookmark = lines.bookmark();
    }
    return read;
  }

  private static String describe(Arrival arrival) {
    if (arrival instanceof Arrival.Event event) {
      return event.offset() + " " + new String(event.value(), UTF_8);
    }
    return arrival instanceof Arrival.Unreadable unreadable
        ? unreadable.offset() + " unreadable"
        : "warning";
  }

  @Test
  void passesOverAByteOrderMarkLineEndsAndBlankLines() throws IOException {
    assertThat(append("\ufeff{}\r\n\r\n  \n[]\n")).containsExactly("1 {}", "4 []");
  }

  @Test
  void takesALastLineOnceItIsWholeAndOnlyOnce() throws IOException {
    assertThat(append("{\"a\":")).containsExactly("warning");
    assertThat(append("1}")).containsExactly("1 {\"a\":1}");
    assertThat(append("\n{}\n")).containsExactly("2 {}");
  }

  @Test
  void skipsALinePastTheLimitAndKeepsOneWithinIt() throws IOException {
    String wide = "x".repeat(200_000);
    assertThat(append(wide + "\n" + "x".repeat(Arrival.MAX_EVENT_BYTES + 5) + "\n{}\n"))
        .containsExactly("1 " + wide, "2 unreadable", "3 {}");
    assertThat(append("[]\n")).containsExactly("4 []");
  }

  @Test
  void stopsWhenAFileWasReplaced() throws IOException {
    append("{\"a\":1}\n");
    Files.writeString(folder.resolve("log"), "{\"a\":2}\n");

    assertThatThrownBy(() -> append("{}\n"))
        .isInstanceOf(Halt.class)
        .hasMessageContaining("may only grow");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-16BE", "x-UTF-16LE-BOM"})
  void stopsAtUtf16(String charset) throws IOException {
    Files.writeString(folder.resolve("log"), "{}\n", Charset.forName(charset));

    assertThatThrownBy(() -> append("")).isInstanceOf(Halt.class).hasMessageContaining("UTF-16");
  }

  @Test
  void readsOnAfterAnyDamage() throws IOException {
    for (int seed = 0; seed < 300; seed++) {
      bookmark = Bookmark.START;
      byte[] whole = "{\"a\":[1,\"b\"]}\r\n{\"c\":{}}".getBytes(UTF_8);
      Files.write(folder.resolve("log"), Damage.to(whole, new Random(seed * 7919L)));
      append("");

      assertThat(append("\n{}\n")).as("seed %d", seed).last().asString().endsWith(" {}");
    }
  }

  @Test
  void listsByNameWithoutHiddenFilesAndWarnsOfUnpaddedNumbers() throws IOException {
    for (String name : List.of("2.jsonl", "10.jsonl", ".swap", "_SUCCESS")) {
      Files.writeString(folder.resolve(name), "");
    }

    assertThat(Listing.of(folder))
        .extracting(Listing.Entry::name)
        .containsExactly("10.jsonl", "2.jsonl");
    assertThat(Listing.surprise(Listing.of(folder)))
        .get()
        .asString()
        .contains("10.jsonl comes before 2.jsonl");
  }
}
