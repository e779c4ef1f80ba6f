package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call of {@code dictGet}, {@code joinGet} or their kin, which reads a table of whichever node
 * computes it.
 *
 * @param table null where the name is computed
 * @param bare whether the name leaves its database to the node
 * @param text the one that the call is written in
 */
public record LookupCall(
    BoundSelect select, Expr.Call written, @Nullable TableName table, boolean bare, Text text) {

  static LookupCall of(BoundSelect select, Expr.Call call, Text text) {
    Expr name = call.children().get(0);
    List<String> parts =
        name instanceof Expr.Name words
            ? words.parts()
            : name.span().length() == 1
                    && text.tokens().kind(name.span().from()) == TokenKind.STRING
                ? List.of(text.tokens().value(name.span().from()).split("\\.", 2))
                : List.of();
    boolean bare = parts.size() == 1;
    TableName table =
        bare
            ? new TableName(text.database(), parts.get(0))
            : parts.size() == 2 ? new TableName(parts.get(0), parts.get(1)) : null;
    return new LookupCall(select, call, table, bare, text);
  }

  /** The tokens of the table's name. */
  public Span name() {
    return written.children().get(0).span();
  }

  public boolean readsJoinTable() {
    return written.name().regionMatches(true, 0, "joinGet", 0, "joinGet".length());
  }

  public boolean isIn(Place place) {
    return select.in(place).stream().anyMatch(root -> root.has(this::isIt));
  }

  /** Whether a SELECT that the shards run may compute it there, and not once for each group. */
  public boolean isBeforeMerge() {
    return !select.aggregates()
        || select.has(Feature.GROUP_BY_ALL)
        || select.keys().usePositions()
        || Stream.of(Place.ARRAY_JOIN, Place.PREWHERE, Place.WHERE, Place.GROUP_BY)
            .anyMatch(this::isIn)
        || select.scalars().stream()
            .anyMatch(
                part ->
                    part instanceof Scalar.Call call
                        && call.nature() == Scalar.Nature.AGGREGATE
                        && call.has(this::isIt));
  }

  public boolean showsInLabel() {
    return select.scalars().stream().filter(this::isIt).anyMatch(select::showsInLabel);
  }

  private boolean isIt(Scalar part) {
    return part.written().equals(written);
  }
}
