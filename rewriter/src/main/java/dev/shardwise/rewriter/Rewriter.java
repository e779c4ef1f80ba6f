package dev.shardwise.rewriter;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.dialect.Functions;
import dev.shardwise.rewriter.planner.Planner;
import dev.shardwise.rewriter.syntax.FirstWords;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Plans each IN and JOIN of a statement. Thread-safe.
 *
 * <p>A comment can steer it: {@code shardwise: off}, or {@code shardwise: colocate}, {@code
 * shuffle}, {@code broadcast} or {@code gather}, which is followed wherever it gives right rows.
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
   * Whether each function in an expression gives the same value for the same arguments, at any time
   * and on any node.
   */
  public static boolean isDeterministic(String expression) {
    Tokens tokens = Tokens.of(expression);
    return IntStream.range(0, tokens.size())
        .filter(at -> tokens.kind(at).isName() && tokens.is(at + 1, "("))
        .allMatch(at -> Functions.isDeterministic(tokens.value(at)));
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
        : plan(Tokens.of(sql), catalog, session);
  }

  /**
   * The relational tree of that statement's plan, with its exchanges: one operator to a line, and
   * no literal. Empty unless it is a query that can be read.
   */
  public List<String> tree(String sql, Catalog catalog, Session session) {
    return isReadable(sql) ? Planner.tree(Tokens.of(sql), catalog, session, options) : List.of();
  }

  /** That statement's plan, with its price. Empty unless it is a query that can be read. */
  public Optional<Estimate> estimate(String sql, Catalog catalog, Session session) {
    return isReadable(sql)
        ? Planner.estimate(Tokens.of(sql), catalog, session, options)
        : Optional.empty();
  }

  /** The keys on which that query matches Distributed tables, also through subqueries and views. */
  public List<KeyMatch> matches(String sql, Catalog catalog, Session session) {
    return isReadable(sql) ? Planner.matches(Tokens.of(sql), catalog, session, options) : List.of();
  }

  private static boolean isReadable(String sql) {
    return mayNeedPlanning(sql) && sql.length() <= MAX_LENGTH;
  }

  /** Plans a statement that {@link #mayNeedPlanning} and is within {@link #MAX_LENGTH}. */
  public Plan plan(Tokens text, Catalog catalog, Session session) {
    return Planner.plan(text, catalog, session, options);
  }
}
