package io.catchment.jobs.expr;

import io.catchment.schemas.types.BadValue;

/** Text functions that count in code points. */
final class Texts {
  private Texts() {}

  static long length(String text) {
    return text.codePointCount(0, text.length());
  }

  static long position(String part, String text) {
    int at = text.indexOf(part);
    return at < 0 ? 0 : text.codePointCount(0, at) + 1L;
  }

  static String substring(String text, long start, long count) {
    if (count < 0) {
      throw new BadValue("a substring's length is negative");
    }
    long from = Math.max(start, Long.MIN_VALUE + 1) - 1;
    return slice(
        text, from, from > 0 && count > Long.MAX_VALUE - from ? Long.MAX_VALUE : from + count);
  }

  /** A negative count leaves out that many at the other end. */
  static String left(String text, long count) {
    return slice(text, 0, count < 0 ? length(text) + count : count);
  }

  static String right(String text, long count) {
    return slice(
        text, count < 0 ? -Math.max(count, -Long.MAX_VALUE) : length(text) - count, Long.MAX_VALUE);
  }

  private static String slice(String text, long from, long to) {
    long length = length(text);
    int first = (int) Math.max(0, Math.min(from, length));
    int last = (int) Math.max(first, Math.min(to, length));
    return text.substring(text.offsetByCodePoints(0, first), text.offsetByCodePoints(0, last));
  }
}
