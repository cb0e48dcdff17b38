package io.catchment.jobs.sql.syntax;

import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.IntStream;
import org.antlr.v4.runtime.Token;
import org.pgcodekeeper.core.parsers.antlr.pg.generated.SQLLexer;

/**
 * The grammar's lexer, with two tokens read as PostgreSQL reads them: in {@code E'...'} a backslash
 * escapes a quote, and comments nest at no cost.
 */
final class PostgresLexer extends SQLLexer {
  PostgresLexer(String sql) {
    super(CharStreams.fromString(sql));
    removeErrorListeners();
  }

  @Override
  public Token nextToken() {
    if (_mode == DEFAULT_MODE && isAt('/', '*')) {
      begin(BlockComment, HIDDEN);
      readComment();
      return emit();
    } else if (_mode == DEFAULT_MODE && (isAt('e', '\'') || isAt('E', '\''))) {
      begin(StringConstant, DEFAULT_TOKEN_CHANNEL);
      readEscapeString();
      return emit();
    }
    return super.nextToken();
  }

  private void readComment() {
    int depth = 0;
    do {
      int change = isAt('/', '*') ? 1 : isAt('*', '/') ? -1 : 0;
      advance(change == 0 ? 1 : 2, "a comment");
      depth += change;
    } while (depth > 0);
  }

  private void readEscapeString() {
    advance(2, "a string");
    while (_input.LA(1) != '\'' || isAt('\'', '\'')) {
      advance(_input.LA(1) == '\\' || _input.LA(1) == '\'' ? 2 : 1, "a string");
    }
    advance(1, "a string");
  }

  private void begin(int type, int channel) {
    _type = type;
    _channel = channel;
    _text = null;
    _tokenStartCharIndex = _input.index();
    _tokenStartLine = getLine();
    _tokenStartCharPositionInLine = getCharPositionInLine();
  }

  private boolean isAt(char first, char second) {
    return _input.LA(1) == first && _input.LA(2) == second;
  }

  private void advance(int characters, String what) {
    for (int i = 0; i < characters; i++) {
      if (_input.LA(1) == IntStream.EOF) {
        throw new InvalidSql("the SQL is not valid: " + what + " is never closed.")
            .at(_tokenStartLine);
      }
      getInterpreter().consume(_input);
    }
  }
}
