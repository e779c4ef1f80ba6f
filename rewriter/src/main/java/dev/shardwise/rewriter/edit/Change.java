package dev.shardwise.rewriter.edit;

import dev.shardwise.rewriter.text.Span;
import org.jspecify.annotations.Nullable;

/**
 * Writes text before, after or in place of some tokens.
 *
 * @param opening for an entry of a list, what goes before it if it is the first; otherwise empty
 */
public record Change(Span span, Side side, Layer layer, Sql sql, String opening) {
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
    GUARD,
    TABLE,
    CONDITION,
    CLAUSE,
    CONJUNCT,
    WHERE,
    SETTING
  }

  public Change(Span span, Side side, Layer layer, Sql sql) {
    this(span, side, layer, sql, "");
  }

  /** Adds a condition after that token. Several at one token are joined by AND. */
  public static Change conjunct(int after, String opening, Sql condition) {
    return new Change(Span.of(after), Side.AFTER, Layer.CONJUNCT, condition, opening);
  }

  /** Adds a setting after that token. Several at one token are joined by commas. */
  public static Change setting(int after, String opening, Sql assignment) {
    return new Change(Span.of(after), Side.AFTER, Layer.SETTING, assignment, opening);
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

  /** What goes before its text, given the change that precedes it. */
  String leadAfter(@Nullable Change previous) {
    boolean continues = previous != null && previous.layer == layer && previous.span.equals(span);
    if (opening.isEmpty() || !continues) {
      return opening;
    }
    return layer == Layer.CONJUNCT ? " AND " : ", ";
  }
}
