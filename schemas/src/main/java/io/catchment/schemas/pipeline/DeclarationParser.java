package io.catchment.schemas.pipeline;

import static java.util.Locale.ROOT;

import io.catchment.schemas.types.SqlType;
import io.catchment.schemas.types.SqlType.Family;
import io.catchment.schemas.types.SqlTypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a {@link ColumnDeclaration} from left to right. An expression in it is left to SQL. */
final class DeclarationParser {
  private static final String QUOTED = "'((?:[^']++|'')*+)'";

  private static final Pattern WORD = token("(?!(?:COLLATE|GENERATED)\\b)([A-Z]\\w*+)");
  private static final Pattern MODIFIERS =
      token("\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\)");
  private static final Pattern ENUM = token("ENUM\\b([^(']*+)\\(");
  private static final Pattern LABEL = token(QUOTED);
  private static final Pattern COMMA = token(",");
  private static final Pattern CLOSE = token("\\)");
  private static final Pattern OTHER = token("OTHER\\s*\\(\\s*" + QUOTED + "\\s*\\)");
  private static final Pattern BRACKETS = token("\\[\\d*]");
  private static final Pattern COLLATE = token("COLLATE\\s+\"?([\\w.@-]++)\"?");
  private static final Pattern GENERATED =
      token("GENERATED\\s+ALWAYS\\s+AS\\s*\\(\\s*+(.+)\\)(?:\\s*STORED)?");
  private static final Pattern END = token("\\z");

  private final String text;
  private final Matcher last;
  private int position;

  DeclarationParser(String text) {
    this.text = text;
    this.last = END.matcher(text);
  }

  ColumnDeclaration declaration() {
    SqlType type = take(ENUM) ? enumeration() : take(OTHER) ? SqlType.other(quoted()) : named();
    while (true) {
      if (take(BRACKETS)) {
        type = type.array();
      } else if (take(COLLATE)) {
        type = collated(type, last.group(1).toLowerCase(ROOT));
      } else {
        break;
      }
    }
    String generated = take(GENERATED) ? last.group(1).strip() : null;
    if (!take(END)) {
      throw new IllegalArgumentException(
          "\"%s\" cannot follow a type. What can is [], COLLATE name and GENERATED ALWAYS AS (expression)."
              .formatted(text.substring(position).strip()));
    }
    return new ColumnDeclaration(type, generated);
  }

  /** The numbers may stand amid the words, as in {@code TIME(3) WITHOUT TIME ZONE}. */
  private SqlType named() {
    List<String> words = new ArrayList<>();
    List<Integer> modifiers = new ArrayList<>();
    while (true) {
      if (take(WORD)) {
        words.add(last.group(1).toUpperCase(ROOT));
      } else if (modifiers.isEmpty() && take(MODIFIERS)) {
        Stream.of(1, 2)
            .flatMap(group -> Stream.ofNullable(last.group(group)))
            .forEach(digits -> modifiers.add(Integer.valueOf(digits)));
      } else {
        break;
      }
    }
    String name = String.join(" ", words);
    if (!SqlTypeNames.all().contains(name)) {
      throw new IllegalArgumentException(
          "there is no type \"%s\". %s".formatted(text, advice(name)));
    }
    try {
      return SqlTypeNames.find(name, modifiers).orElseThrow();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(e.getMessage() + ".", e);
    }
  }

  private static String advice(String name) {
    return switch (name) {
      case "ENUM" -> "List its labels in order: ENUM('low', 'high').";
      case "OTHER" -> "Name the database's type: OTHER('inet').";
      default -> Names.suggest(name, SqlTypeNames.all());
    };
  }

  private SqlType enumeration() {
    String name = last.group(1).strip();
    List<String> labels = new ArrayList<>();
    while ((labels.isEmpty() || take(COMMA)) && take(LABEL)) {
      labels.add(quoted());
    }
    if (!take(CLOSE)) {
      throw new IllegalArgumentException(
          "the labels of an ENUM go in single quotes, with commas between: ENUM('low', 'high').");
    } else if (Set.copyOf(labels).size() < labels.size()) {
      throw new IllegalArgumentException("the ENUM has a label twice. Remove one.");
    }
    return SqlType.enumeration(name, labels);
  }

  private static SqlType collated(SqlType type, String collation) {
    if (type.is(Family.ARRAY)) {
      return collated(type.elementType(), collation).array();
    } else if (!type.isText() && !type.is(Family.ENUM) && !type.is(Family.OTHER)) {
      throw new IllegalArgumentException(type + " is not text, so it has no COLLATE. Remove that.");
    }
    return type.withCollation(collation);
  }

  private String quoted() {
    return last.group(1).replace("''", "'");
  }

  private boolean take(Pattern token) {
    boolean found = last.usePattern(token).region(position, text.length()).lookingAt();
    position = found ? last.end() : position;
    return found;
  }

  private static Pattern token(String regex) {
    return Pattern.compile("\\s*+" + regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }
}
