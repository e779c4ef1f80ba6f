package dev.shardwise.rewriter;

import dev.shardwise.rewriter.syntax.Tokens;

/** A statement that has been split into tokens, once, for both a cache key and a plan. */
public final class SqlText {
  private final Tokens tokens;

  private SqlText(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Takes time in proportion to the text, and never throws. */
  public static SqlText of(String sql) {
    return new SqlText(Tokens.of(sql));
  }

  public String sql() {
    return tokens.sql();
  }

  /**
   * The statement without its comments and spacing, and with a mark in place of each literal and
   * each IN list of literals. It is safe to log, and is the key for {@link Plan#reuseFor}.
   */
  public String shape() {
    return tokens.shape();
  }

  /** For the planner; not part of the API. */
  public Tokens tokens() {
    return tokens;
  }
}
