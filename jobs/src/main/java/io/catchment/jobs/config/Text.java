package io.catchment.jobs.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** The text of a file as editors and spreadsheets save it. */
final class Text {
  private Text() {}

  /** UTF-16 if a byte order mark says so; else UTF-8, or Windows-1252 if it is not that. */
  static String decode(byte[] content) {
    if (content.length > 1 && (content[0] & 0xfe) == 0xfe && (content[1] & 0xfe) == 0xfe) {
      return new String(content, StandardCharsets.UTF_16);
    }
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
      return text.startsWith("\ufeff") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      return new String(content, Charset.forName("windows-1252"));
    }
  }
}
