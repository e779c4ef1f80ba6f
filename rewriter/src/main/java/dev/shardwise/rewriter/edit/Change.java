package dev.shardwise.rewriter.edit;

import dev.shardwise.rewriter.syntax.Span;

/** Writes text before, after or in place of some tokens. */
public record Change(Span span, Side side, Layer layer, Sql sql) {
  /** Where the text goes, in the order of the text. */
  public enum Side {
    BEFORE,
    INSTEAD,
    AFTER
  }

  /** Where changes meet at one token, those of an earlier layer lie inside those of a later one. */
  public enum Layer {
    QUALIFIER,
    WORD,
    OPERAND,
    EXPRESSION,
    TABLE,
    CONDITION,
    CLAUSE,
    STATEMENT
  }

  public static Change before(Span span, Layer layer, Sql sql) {
    return new Change(Span.of(span.from()), Side.BEFORE, layer, sql);
  }

  public static Change after(Span span, Layer layer, Sql sql) {
    return new Change(Span.of(span.to() - 1), Side.AFTER, layer, sql);
  }

  public static Change replace(Span span, Sql sql) {
    return new Change(span, Side.INSTEAD, Layer.WORD, sql);
  }

  /**
   * Whether this change belongs to those tokens, when a change of that layer moves or copies them.
   */
  boolean liesIn(Span tokens, Layer outer) {
    boolean atEdge =
        (side != Side.AFTER && span.from() == tokens.from())
            || (side != Side.BEFORE && span.to() == tokens.to());
    return tokens.contains(span) && (!atEdge || layer.compareTo(outer) < 0);
  }
}
