package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/** The longest statement that the server parses. Copied filters can take a plan past it. */
record TextLimits(double bytes, double elements) {
  /** {@code NOT x} and {@code a BETWEEN b AND c} are the densest forms. */
  private static final int ELEMENTS_A_TOKEN = 2;

  /** The vendor driver writes a value in place of each {@code ?}; this holds a UUID or a time. */
  private static final int BYTES_A_PARAMETER = 48;

  static TextLimits of(Settings settings) {
    return new TextLimits(
        settings.limit(Setting.MAX_QUERY_SIZE), settings.limit(Setting.MAX_AST_ELEMENTS));
  }

  boolean admit(String sql) {
    // Most texts would fit if every character were a parameter.
    double length = sql.length();
    if (length * BYTES_A_PARAMETER <= bytes && length * ELEMENTS_A_TOKEN <= elements) {
      return true;
    }
    if (length > bytes) {
      return false;
    }
    Tokens tokens = Tokens.of(sql);
    long parameters =
        IntStream.range(0, tokens.size())
            .filter(token -> tokens.kind(token) == TokenKind.QUESTION_MARK)
            .count();
    return sql.getBytes(StandardCharsets.UTF_8).length + parameters * BYTES_A_PARAMETER <= bytes
        && (double) tokens.size() * ELEMENTS_A_TOKEN <= elements;
  }
}
