package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An IN over a subquery or table, or an EXISTS. */
public final class Membership implements Scalar {
  /**
   * A clause that computes it, perhaps through an alias.
   *
   * @param inAggregate whether it is an argument of an aggregate function there
   */
  public record Use(Place place, boolean inAggregate) {}

  private final Expr written;
  private final Text text;
  private final @Nullable Scalar left;
  private final Expr operand;
  private final Relation right;
  final Set<Use> uses = new LinkedHashSet<>(2);
  boolean pinned;

  Membership(Expr written, Text text, @Nullable Scalar left, Expr operand, Relation right) {
    this.written = written;
    this.text = text;
    this.left = left;
    this.operand = operand;
    this.right = right;
  }

  /** An {@link Expr.In} or an {@link Expr.Exists}. */
  @Override
  public Expr written() {
    return written;
  }

  @Override
  public List<Scalar> operands() {
    return left == null ? List.of() : List.of(left);
  }

  public Text text() {
    return text;
  }

  /** The subquery, name or table function on the right. */
  public Expr operand() {
    return operand;
  }

  public Relation right() {
    return right;
  }

  public Set<Use> uses() {
    return uses;
  }

  public boolean isGlobal() {
    return written instanceof Expr.In in && in.global();
  }

  public boolean isExists() {
    return left == null;
  }

  /** Whether a row's result depends only on the right rows that equal it. */
  public boolean comparesRowByRow() {
    return written instanceof Expr.In in && in.form() != Expr.In.Form.SINGLE_VALUE;
  }

  /** Whether it stands beside {@code ignore(rand())}, which keeps it from being pushed down. */
  public boolean isPinned() {
    return pinned;
  }
}
