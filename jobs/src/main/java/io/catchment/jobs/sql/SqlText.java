package io.catchment.jobs.sql;

import static java.util.stream.Collectors.joining;

import io.catchment.schemas.pipeline.Names;
import io.catchment.schemas.pipeline.Sql;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What can be done to SQL by looking at its words alone. */
public final class SqlText {
  private static final int MAX_LENGTH = 1 << 20;
  private static final int MAX_NESTING = 64;

  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n]*|/\\*.*?\\*/|(?:[Uu]&)?(?:'[^']*')++|(?:\"[^\"]*\")++|[\\p{L}\\p{N}_$]+|::|\\S",
          Pattern.DOTALL);

  private static final Pattern INTERVAL =
      Pattern.compile("(?i)' *(-?\\d{1,9}) +(year|month|week|day|hour|minute|second)s? *'");

  /** Words that are syntax wherever they stand, unless a dot or AS comes before them. */
  private static final Set<String> SYNTAX =
      Set.of(
          ("all and any array as asc between both by case cast collate cross current_date current_time"
                  + " current_timestamp current_user desc distinct else end escape except false fetch for from"
                  + " full group having ilike in inner intersect is join lateral leading left like limit"
                  + " localtime localtimestamp natural not null offset on or order outer right select similar"
                  + " some table then to trailing true union using when where window with")
              .split(" "));

  /** What stands before a word that is part of a type, or a unit of time. */
  private static final Set<String> BEFORE_KEYWORD =
      Set.of("::", "with", "without", "local", "to", "is", "at", "time", "double");

  private SqlText() {}

  /** The same for two texts that differ only in layout, comments and the case of unquoted words. */
  public static String canonical(String sql) {
    return tokens(sql).stream()
        .map(MatchResult::group)
        .filter(token -> !token.equals(";"))
        .map(token -> token.endsWith("'") || token.endsWith("\"") ? token : Names.fold(token))
        .collect(joining(" "));
  }

  /** The names that the text gives with AS, in lower case. */
  static Set<String> aliases(String sql) {
    return sql.length() > MAX_LENGTH ? Set.of() : quote(tokens(sql), Set.of()).names();
  }

  /**
   * Quotes each word that is used as a name, so that it works unquoted as it does in PostgreSQL
   * even where Calcite reserves it. Drops a closing semicolon. Keeps each token on its line.
   *
   * @param declared the names of tables and columns, in lower case
   */
  static String quoteNames(Sql sql, Set<String> declared) {
    if (sql.text().length() > MAX_LENGTH) {
      throw sql.place()
          .mistake("the SQL is longer than the limit of " + MAX_LENGTH + " characters.");
    }
    List<MatchResult> tokens = tokens(sql.text());
    Quoting quoting = quote(tokens, declared);
    if (quoting.depth() > MAX_NESTING) {
      throw sql.place()
          .mistake("the SQL nests more than " + MAX_NESTING + " parentheses deep. Simplify it.");
    }
    BitSet quoted = quoting.tokens();
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < tokens.size(); i++) {
      MatchResult token = tokens.get(i);
      result.append(sql.text(), copied, token.start());
      if (i < tokens.size() - 1 || !token.group().equals(";")) {
        result.append(
            quoted.get(i)
                ? '"' + token.group() + '"'
                : word(tokens, i - 1).equals("interval") ? interval(token.group()) : token.group());
      }
      copied = token.end();
    }
    return result.toString();
  }

  /** PostgreSQL's {@code '3 days'} in the standard's form. */
  private static String interval(String constant) {
    Matcher parts = INTERVAL.matcher(constant);
    if (!parts.matches()) {
      return constant;
    }
    boolean weeks = parts.group(2).equalsIgnoreCase("week");
    return "'"
        + Long.parseLong(parts.group(1)) * (weeks ? 7 : 1)
        + "' "
        + (weeks ? "day" : parts.group(2))
        + "(9)";
  }

  /**
   * The words that are names, the tokens that are used as one, and how deep the parentheses nest.
   */
  private record Quoting(Set<String> names, BitSet tokens, int depth) {}

  private static Quoting quote(List<MatchResult> tokens, Set<String> declared) {
    Set<String> names = new HashSet<>(declared);
    Deque<String> openCalls = new ArrayDeque<>(List.of(""));
    BitSet quoted = new BitSet();
    int depth = 0;
    // An alias may be used before it is given, so the first pass only collects them.
    for (int pass = 0; pass < 2; pass++) {
      for (int i = 0; i < tokens.size(); i++) {
        String word = word(tokens, i);
        if (word.equals("(")) {
          depth = Math.max(depth, openCalls.size());
          openCalls.push(word(tokens, i - 1));
        } else if (word.equals(")") && openCalls.size() > 1) {
          openCalls.pop();
        } else if (isName(tokens, i, openCalls.getFirst(), names)) {
          names.add(word);
          quoted.set(i);
        }
      }
    }
    return new Quoting(names, quoted, depth);
  }

  private static boolean isName(List<MatchResult> tokens, int i, String call, Set<String> names) {
    String word = word(tokens, i);
    String before = word(tokens, i - 1);
    String after = word(tokens, i + 1);
    if (word.equals("date_trunc")) {
      return true; // unquoted, the parser takes it for BigQuery's
    }
    if (!word.matches("[\\p{L}_][^&]*") || after.equals("(") || after.startsWith("'")) {
      return false;
    }
    if (before.equals(".")) {
      return !word(tokens, i - 2).matches("\\d+");
    }
    if (before.equals("as")) {
      return !call.endsWith("cast");
    }
    boolean keyword =
        BEFORE_KEYWORD.contains(before)
            || before.startsWith("'")
            || after.equals("with")
            || (before.equals("(") && (call.equals("extract") || call.startsWith("timestamp")));
    return !keyword
        && !SYNTAX.contains(word)
        && (names.contains(word) || (word.equals("date") && !call.endsWith("cast")));
  }

  private static String word(List<MatchResult> tokens, int i) {
    return i < 0 || i >= tokens.size() ? "" : Names.fold(tokens.get(i).group());
  }

  private static List<MatchResult> tokens(String sql) {
    return TOKEN
        .matcher(sql)
        .results()
        .filter(t -> !t.group().startsWith("--") && !t.group().startsWith("/*"))
        .toList();
  }
}
