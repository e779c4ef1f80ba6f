package dev.shardwise.driver.planning;

import dev.shardwise.rewriter.Decision;

/** Lines and columns for a plan's decisions, in one pass when they come in the text's order. */
final class Positions {
  private final String sql;
  private int offset;
  private int line = 1;
  private int lineStart;

  Positions(String sql) {
    this.sql = sql;
  }

  /** Such as {@code 2:14}. */
  String of(Decision decision) {
    if (decision.start() < offset) {
      return new Positions(sql).of(decision);
    }
    for (; offset < decision.start(); offset++) {
      if (sql.charAt(offset) == '\n') {
        line++;
        lineStart = offset + 1;
      }
    }
    return line + ":" + (offset - lineStart + 1);
  }
}
