package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.Join.Kind;
import dev.shardwise.rewriter.syntax.Join.Strictness;
import java.util.List;

/**
 * One join of a {@link Chain}: the rows so far with one more table.
 *
 * @param written the join at this position in the text
 * @param strictness never {@code DEFAULT}
 * @param conditions the conjuncts of ON
 */
record Step(Input right, Join written, Kind kind, Strictness strictness, List<Expr> conditions) {
  Site site() {
    return new Site(
        written.head().span(),
        (kind == Kind.INNER ? "" : kind + " ") + "JOIN " + Site.subject(right.relation()));
  }

  /** Every pair of rows that matches, and no other row. */
  boolean isPlainInner() {
    return (kind == Kind.INNER || kind == Kind.CROSS) && strictness == Strictness.ALL;
  }

  /**
   * Whether what becomes of a left row does not depend on the other left rows. Then the left side
   * can be split among shards, or filtered first.
   */
  boolean treatsLeftRowsAlone() {
    return kind == Kind.LEFT
        || isPlainInner()
        || (kind == Kind.INNER && strictness == Strictness.ASOF);
  }

  /** Whether rows with default values on the left may come out. */
  boolean padsLeft() {
    return kind == Kind.RIGHT || kind == Kind.FULL;
  }

  boolean padsRight() {
    return kind == Kind.LEFT || kind == Kind.FULL;
  }

  /** Such as "RIGHT ANTI". */
  String words() {
    return strictness == Strictness.ALL
        ? kind.name()
        : strictness == Strictness.PASTE
            ? "PASTE"
            : kind == Kind.INNER ? strictness + " INNER" : kind + " " + strictness;
  }
}
