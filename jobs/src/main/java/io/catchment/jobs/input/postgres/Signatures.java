package io.catchment.jobs.input.postgres;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/**
 * For each part, the {@link Capture#signature} under which its rows were read. It is kept as its
 * stored text, since every batch passes it on and few change it.
 */
record Signatures(String text) {
  static final Signatures NONE = new Signatures("");

  /** Of a part that may have rows, and must be read again. */
  static final String UNKNOWN = "";

  static Signatures of(Map<Part, String> parts) {
    return new Signatures(
        parts.entrySet().stream()
            .map(part -> part.getKey().text() + "=" + part.getValue())
            .collect(joining(" ")));
  }

  Signatures distrusted() {
    Map<Part, String> parts = toMap();
    parts.replaceAll((part, signature) -> UNKNOWN);
    return of(parts);
  }

  Map<Part, String> toMap() {
    Map<Part, String> parts = new LinkedHashMap<>();
    for (String entry : StringUtils.split(text)) {
      String[] halves = entry.split("=", -1);
      parts.put(Part.parse(halves[0]), halves[1]);
    }
    return parts;
  }
}
