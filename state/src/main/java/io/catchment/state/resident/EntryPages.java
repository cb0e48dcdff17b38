package io.catchment.state.resident;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * Entries of two fields, appended to arrays that are never enlarged. So growing copies nothing, and
 * the garbage collector moves each byte only while it is young. An entry's place is its page and
 * its offset there, in one number that is not negative.
 */
final class EntryPages {
  private static final int OFFSET_BITS = 18;

  /** A larger entry has a page to itself. */
  private static final int LARGEST_PAGE = 1 << OFFSET_BITS;

  /** The most that the two fields of an entry take besides their contents. */
  private static final int HEADERS = 10;

  private final List<RowWriter> pages = new ArrayList<>(1);
  private RowWriter last;
  private long capacity;
  private int written;

  /** With room for about so many bytes before a page is added. */
  EntryPages(int bytes) {
    last = add(Math.min(bytes + HEADERS, LARGEST_PAGE));
  }

  long capacity() {
    return capacity;
  }

  /** The bytes of all entries. */
  int written() {
    return written;
  }

  /** Whether an entry with so much content needs no new page. */
  boolean hasRoom(int bytes) {
    return last.size() + bytes + HEADERS <= Math.min(last.capacity(), LARGEST_PAGE);
  }

  /** Gives the entry's place. */
  int append(Row member, Row value) {
    int place = reserve(member.size() + value.size());
    last.bytes(member.bytes()).bytes(value.bytes());
    written += last.size() - offsetOf(place);
    return place;
  }

  /** Appends an entry of other pages, and gives its place here. */
  int copy(EntryPages from, int place) {
    int bytes = from.bytesAt(place);
    int copy = reserve(bytes);
    from.at(place).copyTo(last, 2);
    written += bytes;
    return copy;
  }

  RowReader at(int place) {
    return pages.get(place >>> OFFSET_BITS).reader().seek(offsetOf(place));
  }

  int bytesAt(int place) {
    return at(place).skip().skip().position() - offsetOf(place);
  }

  private int reserve(int bytes) {
    if (!hasRoom(bytes)) {
      last = add(Math.max(bytes + HEADERS, (int) Math.min(capacity / 4, LARGEST_PAGE)));
    }
    return Math.multiplyExact(pages.size() - 1, LARGEST_PAGE) + last.size();
  }

  private RowWriter add(int bytes) {
    RowWriter page = new RowWriter(bytes);
    pages.add(page);
    capacity += bytes;
    return page;
  }

  private static int offsetOf(int place) {
    return place & (LARGEST_PAGE - 1);
  }
}
