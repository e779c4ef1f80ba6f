package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.text.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the user wrote a call or a clause: all that the tree does not model, such as the frame of a
 * window or the type of a cast. The unparser fills the holes with the node's operands.
 *
 * @param call null for a clause
 * @param shown whether a label shows the call
 */
public record Template(
    Text text, Span span, List<Scalar> holes, Scalar.@Nullable Call call, boolean shown) {
  public Template(Text text, Span span, List<Scalar> holes) {
    this(text, span, holes, null, false);
  }

  /** Whether no operator beside it can take it apart. */
  public boolean isAtomic() {
    return call == null
        ? span.length() == 1
        : call.written() instanceof Expr.Call || call.written() instanceof Expr.Tuple;
  }

  boolean isFunctionOrIn() {
    return call != null
        && (call.written() instanceof Expr.Call || call.written() instanceof Expr.In);
  }

  boolean hasDistinct() {
    return text.tokens().is(span.from() + 2, "DISTINCT");
  }

  boolean hasSuffix() {
    return text.tokens().closer(span.from() + 1) + 1 != span.to();
  }

  /**
   * The label of a call over nothing, a name or 1. Null for any other, which only the server knows.
   */
  @Nullable String label() {
    Scalar only = holes.size() == 1 ? holes.get(0) : null;
    String argument =
        holes.isEmpty()
            ? ""
            : only instanceof Scalar.Reference name && name.meaning() != null
                ? name.meaning().labelInside()
                : only instanceof Scalar.Literal literal && "1".equals(literal.read()) ? "1" : null;
    return argument != null && call != null && call.written() instanceof Expr.Call written
        ? written.name() + "(" + argument + ")"
        : null;
  }
}
