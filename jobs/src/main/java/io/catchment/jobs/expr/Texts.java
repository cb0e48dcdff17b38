package io.catchment.jobs.expr;

import io.catchment.schemas.types.BadValue;

/** Text functions that count in code points. */
final class Texts {
  private static final int LONGEST_MADE = 1 << 20;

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

  /** Text that is too long is cut. */
  static String pad(String text, long length, String fill, boolean atLeft) {
    if (length <= length(text) || fill.isEmpty()) {
      return slice(text, 0, length);
    }
    long missing = length - length(text);
    String padding = slice(repeat(fill, (missing - 1) / length(fill) + 1), 0, missing);
    return atLeft ? padding + text : text + padding;
  }

  static String repeat(String text, long times) {
    if (times > LONGEST_MADE / Math.max(1, length(text))) {
      throw new BadValue(
          "the text would be longer than the limit of " + LONGEST_MADE + " characters");
    }
    return text.repeat((int) Math.max(0, times));
  }

  /** A character with no replacement is removed. */
  static String translate(String text, String from, String to) {
    StringBuilder result = new StringBuilder();
    text.codePoints()
        .mapToObj(Character::toString)
        .forEach(
            character -> {
              long at = position(character, from);
              result.append(at == 0 ? character : slice(to, at - 1, at));
            });
    return result.toString();
  }

  private static String slice(String text, long from, long to) {
    long length = length(text);
    int first = (int) Math.max(0, Math.min(from, length));
    int last = (int) Math.max(first, Math.min(to, length));
    return text.substring(text.offsetByCodePoints(0, first), text.offsetByCodePoints(0, last));
  }
}
