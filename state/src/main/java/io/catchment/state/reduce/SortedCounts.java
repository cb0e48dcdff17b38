package io.catchment.state.reduce;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.state.store.StateMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Values in order, each with a count that is not 0: a B+tree in a state map. A change costs a path
 * of pages, and the least and the greatest value cost nothing, since the root tells them.
 *
 * <p>The owner stores the root, so a tree of one page needs no state map. A page is stored as its
 * height, then (value, count) for each entry of a leaf, or (least value, page number, greatest
 * value) for each child. A page goes when it is empty.
 */
final class SortedCounts {
  private static final int MOST_ENTRIES = 64;

  /** A value and its count; or the range of values in a child, and that page's number. */
  private record Entry(Row least, long number, Row greatest) {}

  private record Page(int height, List<Entry> entries) {
    static Page read(RowReader reader) {
      Page page = new Page(reader.smallInteger(), new ArrayList<>());
      while (reader.hasNext()) {
        Row least = reader.field();
        page.entries.add(
            new Entry(least, reader.integer(), page.height == 0 ? least : reader.field()));
      }
      return page;
    }

    Row write(RowWriter writer) {
      writer.integer(height);
      for (Entry entry : entries) {
        writer
            .fields(entry.least())
            .integer(entry.number())
            .fields(height == 0 ? Row.EMPTY : entry.greatest());
      }
      return writer.build();
    }
  }

  private final StateMap pages;
  private final Comparator<Row> order;
  private final RowWriter writer = new RowWriter();
  private long lastNumber;
  private Page root = new Page(0, List.of());

  /** A value is a row of one field. Takes what {@link #encode} gave. */
  SortedCounts(StateMap pages, Comparator<Row> order, Row stored) {
    this.pages = pages;
    this.order = order;
    RowReader reader = stored.reader();
    if (reader.hasNext()) {
      lastNumber = reader.integer();
      root = Page.read(reader);
    }
  }

  /** Empty if there are no values. */
  Row encode() {
    return root.entries().isEmpty() ? Row.EMPTY : root.write(writer.integer(lastNumber));
  }

  @Nullable Row least() {
    return root.entries().isEmpty() ? null : root.entries().get(0).least();
  }

  @Nullable Row greatest() {
    return root.entries().isEmpty()
        ? null
        : root.entries().get(root.entries().size() - 1).greatest();
  }

  /** Adds to counts. Tells {@code presence} of each value that comes (1) or goes (-1). */
  void add(Map<Row, Long> more, ObjLongConsumer<Row> presence) {
    List<Entry> changes = new ArrayList<>(more.size());
    more.forEach((value, count) -> changes.add(new Entry(value, count, value)));
    changes.sort(Comparator.comparing(Entry::least, order));
    root = merge(root, changes, presence);
    while (root.entries().size() > MOST_ENTRIES) {
      root = new Page(root.height() + 1, store(root, ++lastNumber));
    }
    while (root.height() > 0 && root.entries().size() == 1) {
      long only = root.entries().get(0).number();
      root = load(only);
      pages.remove(Row.of(only));
    }
    if (root.entries().isEmpty()) {
      root = new Page(0, List.of());
    }
  }

  /** The page with the changes, which are in order. It may be empty or too long. */
  private Page merge(Page page, List<Entry> changes, ObjLongConsumer<Row> presence) {
    List<Entry> held = page.entries();
    List<Entry> merged = new ArrayList<>(held.size() + changes.size());
    int copied = 0;
    for (int from = 0; from < changes.size(); ) {
      Entry change = changes.get(from);
      int found = Collections.binarySearch(held, change, Comparator.comparing(Entry::least, order));
      int at = found >= 0 ? found : page.height() == 0 ? -found - 1 : Math.max(0, -found - 2);
      merged.addAll(held.subList(copied, at));
      int to = from + 1;
      if (page.height() == 0) {
        count(found >= 0 ? held.get(at).number() : 0, change, merged, presence);
        copied = found >= 0 ? at + 1 : at;
      } else {
        while (to < changes.size()
            && (at + 1 == held.size()
                || order.compare(changes.get(to).least(), held.get(at + 1).least()) < 0)) {
          to++;
        }
        long child = held.get(at).number();
        merged.addAll(store(merge(load(child), changes.subList(from, to), presence), child));
        copied = at + 1;
      }
      from = to;
    }
    merged.addAll(held.subList(copied, held.size()));
    return new Page(page.height(), merged);
  }

  private static void count(
      long before, Entry change, List<Entry> leaf, ObjLongConsumer<Row> presence) {
    long count = Math.addExact(before, change.number());
    if (count != 0) {
      leaf.add(new Entry(change.least(), count, change.least()));
    }
    if ((before == 0) != (count == 0)) {
      presence.accept(change.least(), before == 0 ? 1 : -1);
    }
  }

  /**
   * Stores the page as as many as it needs, the first under {@code number}. Gives their entries for
   * the parent.
   */
  private List<Entry> store(Page page, long number) {
    long size = page.entries().size();
    if (size == 0) {
      pages.remove(Row.of(number));
    }
    long parts = (size + MOST_ENTRIES - 1) / MOST_ENTRIES;
    List<Entry> children = new ArrayList<>();
    for (long part = 0; part < parts; part++) {
      List<Entry> entries =
          page.entries().subList((int) (size * part / parts), (int) (size * (part + 1) / parts));
      long own = part == 0 ? number : ++lastNumber;
      pages.put(Row.of(own), new Page(page.height(), entries).write(writer));
      children.add(
          new Entry(entries.get(0).least(), own, entries.get(entries.size() - 1).greatest()));
    }
    return children;
  }

  private Page load(long number) {
    return Page.read(requireNonNull(pages.get(Row.of(number)), "a page is not stored").reader());
  }
}
