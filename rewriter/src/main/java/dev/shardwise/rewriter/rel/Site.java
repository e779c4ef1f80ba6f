package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.text.Span;

/** The tokens that a finding points at, and how messages name them. */
public record Site(Span span, String subject) {
  public static final Site STATEMENT = new Site(Span.of(0), "statement");

  public static Site of(Membership in) {
    String label = subject(in.right());
    return in.written() instanceof Expr.In written
        ? new Site(written.operator(), (written.negated() ? "NOT IN " : "IN ") + label)
        : new Site(Span.of(in.written().span().from()), "EXISTS " + label);
  }

  public static Site of(JoinStep step) {
    String kind = step.written().kind() == Join.Kind.INNER ? "" : step.written().kind() + " ";
    return new Site(
        step.written().head().span(), kind + "JOIN " + subject(step.right().relation()));
  }

  public static Site of(Input input) {
    Expr target = input.source().target();
    Span span = target instanceof Expr.Name ? target.span() : Span.of(target.span().from());
    return new Site(span, input.relation().label());
  }

  public static Site of(BoundSelect select, String subject) {
    return new Site(Span.of(select.written().clauses().selectKeyword()), subject);
  }

  /** The start of a call, if the SELECT's own text has it; else the SELECT. */
  public static Site of(Expression value, Block block) {
    Template template = value.bare() instanceof Expression.Call call ? call.template() : null;
    return template == null || !template.text().own()
        ? block.site()
        : new Site(Span.of(template.span().from()), value.functionName());
  }

  /** The same place, by another name. */
  public Site about(String other) {
    return new Site(span, other);
  }

  private static String subject(Relation relation) {
    return relation instanceof Relation.Subquery subquery && !subquery.inViewFunction()
        ? "(subquery)"
        : relation.label();
  }
}
