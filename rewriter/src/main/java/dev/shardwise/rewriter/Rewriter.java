package dev.shardwise.rewriter;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.planner.Planner;
import dev.shardwise.rewriter.syntax.FirstWords;

/**
 * Plans each IN and JOIN of a statement. Thread-safe.
 *
 * <p>A comment can steer it: {@code shardwise: off}, or {@code shardwise: colocate}, {@code
 * broadcast} or {@code gather}, which is followed wherever it gives right rows.
 */
public final class Rewriter {
  /** A longer statement is {@link Rule#UNPARSED}. */
  public static final int MAX_LENGTH = 32 * 1024 * 1024;

  private final Options options;

  public Rewriter(Options options) {
    this.options = options;
  }

  /**
   * False when the first words show that there is nothing to plan, as in {@code INSERT ... VALUES}.
   * Reads no further than it must, and copies nothing.
   */
  public static boolean mayNeedPlanning(String sql) {
    return FirstWords.mayHoldQuery(sql);
  }

  /**
   * Plans one statement. Text that cannot be read gives an {@link Rule#UNPARSED} decision, not an
   * exception. A statement that reads no table asks the catalog nothing.
   */
  public Plan plan(String sql, Catalog catalog, Session session) {
    if (!mayNeedPlanning(sql)) {
      return Planner.untouched(sql);
    }
    return sql.length() > MAX_LENGTH
        ? Planner.tooLong(sql, MAX_LENGTH)
        : plan(SqlText.of(sql), catalog, session);
  }

  /** The same, for a statement that {@link #mayNeedPlanning} and is within {@link #MAX_LENGTH}. */
  public Plan plan(SqlText text, Catalog catalog, Session session) {
    return Planner.plan(text.tokens(), catalog, session, options);
  }
}
