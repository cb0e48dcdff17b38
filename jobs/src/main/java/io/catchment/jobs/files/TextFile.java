package io.catchment.jobs.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.catchment.schemas.pipeline.Names;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A file and the encoding of its text. No byte is ever replaced or passed over. */
record TextFile(Path path, Charset charset) {
  private static final int HEAD_BYTES = 1024;
  private static final Pattern NOT_TEXT =
      Pattern.compile("PK\\x03\\x04|\\x1f\\x8b|\\xd0\\xcf\\x11\\xe0|%PDF-|PAR1\\x15|SQLite format");
  private static final Pattern XML_ENCODING =
      Pattern.compile("<\\?xml[^>]*encoding\\s*=\\s*[\"']([A-Za-z][\\w.-]*)");

  /** A byte order mark decides; then the user's word; then the bytes themselves. */
  static TextFile of(Path path, @Nullable String encoding) throws IOException {
    try (BOMInputStream in = withoutMark(path)) {
      if (in.hasBOM()) {
        return new TextFile(path, Charset.forName(in.getBOMCharsetName()));
      }
      String head = new String(in.readNBytes(HEAD_BYTES), ISO_8859_1);
      if (NOT_TEXT.matcher(head).lookingAt()) {
        throw new BadFile(
            0, "it is a workbook, an archive or another binary file. Save it as CSV.");
      }
      return new TextFile(path, encoding != null ? Charset.forName(encoding) : detect(path, head));
    }
  }

  Rationed open() throws IOException {
    return new Rationed(new InputStreamReader(withoutMark(path), charset.newDecoder()), charset);
  }

  /** The first character that is not white space; -1 if there is none. */
  int firstCharacter() throws IOException {
    try (Reader text = new BufferedReader(open())) {
      int next = text.read();
      while (Character.isWhitespace(next)) {
        next = text.read();
      }
      return next;
    }
  }

  private static BOMInputStream withoutMark(Path path) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(new BufferedInputStream(Files.newInputStream(path)))
        .setByteOrderMarks(
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE)
        .get();
  }

  private static Charset detect(Path path, String head) throws IOException {
    if (StringUtils.countMatches(head, '\0') > head.length() / 4) {
      return head.indexOf('\0') % 2 == 0 ? UTF_16BE : UTF_16LE;
    }
    long good = 0;
    long bad = 0;
    // A lone surrogate is no result of decoding, so it marks exactly the bytes that are not UTF-8.
    CharsetDecoder decoder =
        UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).replaceWith("\udfff");
    try (Reader text = new InputStreamReader(Files.newInputStream(path), decoder)) {
      char[] chars = new char[8192];
      char last = 0;
      for (int read = text.read(chars); read >= 0; read = text.read(chars)) {
        for (int i = 0; i < read; last = chars[i++]) {
          if (chars[i] == '\udfff' && !Character.isHighSurrogate(last)) {
            bad++;
          } else if (chars[i] >= 0x80) {
            good++;
          } else if (chars[i] == 0) {
            return UTF_8; // reading will refuse it, whatever follows
          }
        }
      }
    }
    if (bad == 0) {
      return UTF_8;
    }
    Matcher declared = XML_ENCODING.matcher(head);
    if (declared.lookingAt()
        && !Names.fold(declared.group(1)).startsWith("utf")
        && Charset.isSupported(declared.group(1))) {
      return Charset.forName(declared.group(1));
    }
    // Windows-1252 forms a character of UTF-8 only by a rare chance.
    if (good * 100 > bad) {
      throw new BadFile(
          0, "it is partly UTF-8 and partly not. Save it as UTF-8, or name its \"encoding\".");
    }
    return Charset.forName("windows-1252");
  }
}
