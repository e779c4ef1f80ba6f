package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.syntax.Join;

/**
 * Which rows a join returns.
 *
 * @param strictness never {@code DEFAULT}
 */
public record JoinType(Join.Kind kind, Join.Strictness strictness) {
  public static final JoinType INNER = new JoinType(Join.Kind.INNER, Join.Strictness.ALL);
  public static final JoinType LEFT = new JoinType(Join.Kind.LEFT, Join.Strictness.ALL);
  public static final JoinType SEMI = new JoinType(Join.Kind.LEFT, Join.Strictness.SEMI);
  public static final JoinType ANTI = new JoinType(Join.Kind.LEFT, Join.Strictness.ANTI);
  public static final JoinType CROSS = new JoinType(Join.Kind.CROSS, Join.Strictness.ALL);

  public boolean isCross() {
    return kind == Join.Kind.CROSS;
  }

  public boolean isLeft() {
    return kind == Join.Kind.LEFT;
  }

  public boolean isRight() {
    return kind == Join.Kind.RIGHT;
  }

  /** Whether it returns every pair of rows that matches. */
  public boolean joinsEveryMatch() {
    return strictness == Join.Strictness.ALL;
  }

  /** ANY and ASOF pick one of the rows that match. */
  public boolean picksOneMatch() {
    return strictness == Join.Strictness.ANY || isAsof();
  }

  public boolean isAsof() {
    return strictness == Join.Strictness.ASOF;
  }

  public boolean isSemi() {
    return strictness == Join.Strictness.SEMI;
  }

  /** PASTE pairs rows by their position. */
  public boolean isPaste() {
    return strictness == Join.Strictness.PASTE;
  }

  /** Every pair of rows that matches, and no other row. */
  public boolean isPlainInner() {
    return (kind == Join.Kind.INNER || isCross()) && joinsEveryMatch();
  }

  /** Whether each left row gives at least one row. */
  public boolean keepsEveryLeftRow() {
    return isLeft() && (joinsEveryMatch() || picksOneMatch());
  }

  /**
   * Whether what becomes of a left row does not depend on the other left rows. Then the left side
   * can be split among shards, or filtered first.
   */
  public boolean treatsLeftRowsAlone() {
    return isLeft() || isPlainInner() || (kind == Join.Kind.INNER && isAsof());
  }

  /** Whether rows with default values on the left may come out. */
  public boolean padsLeft() {
    return isRight() || kind == Join.Kind.FULL;
  }

  public boolean padsRight() {
    return isLeft() || kind == Join.Kind.FULL;
  }

  /** What a RIGHT JOIN is with its sides swapped. */
  public JoinType mirrored() {
    return new JoinType(Join.Kind.LEFT, strictness);
  }

  /** Such as "RIGHT ANTI". */
  @Override
  public String toString() {
    return switch (strictness) {
      case ALL -> kind.name();
      case PASTE -> "PASTE";
      default -> kind == Join.Kind.INNER ? strictness + " INNER" : kind + " " + strictness;
    };
  }
}
