package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.SubqueryNumbers;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.text.OwnNames;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes one IN or EXISTS, in whichever way it is spelled. */
public final class InSpelling {
  /**
   * Keeps a condition on the initiator. The server moves none that calls {@code rand()}, and {@code
   * ignore} makes it 0. As a constant, that 0 could not pass from WHERE through a window.
   */
  static final String PIN = " OR materialize(ignore(rand()))";

  private final Emitter emitter;
  private final Pipeline plan;
  private final Operator.SemiJoin planned;
  private final Membership in;
  private final Span operand;
  private final List<Change> own = new ArrayList<>(2);

  InSpelling(Emitter emitter, Pipeline plan, Operator.SemiJoin planned) {
    this.emitter = emitter;
    this.plan = plan;
    this.planned = planned;
    this.in = planned.in();
    this.operand = in.operand().span();
  }

  void write(List<Change> changes) {
    List<Change> inside = new ArrayList<>(0);
    RelationWriter right =
        new RelationWriter(emitter, in.text(), in.operand(), in.right(), planned.right());
    boolean renamed = right.write(plan.naming().hidden(), inside, own);
    if (renamed && plan.select().showsInLabel(in) && in.operand() instanceof Expr.Name name) {
      around("(", Sql.of(" AS ").name(String.join(".", name.parts())).add(")"));
    } else if (has(Operator.SemiJoin.Option.AS_VIEW)) {
      own.addAll(RelationWriter.withDatabase(in.operand(), in.right()));
      around("(SELECT * FROM view(SELECT * FROM ", Sql.of("))"));
    }
    if (planned.isGlobal() && !in.isGlobal()) {
      addGlobal(right.isSubquery());
    } else if (!planned.isGlobal() && in.written() instanceof Expr.In written && written.global()) {
      Sql sql =
          written.form() == Expr.In.Form.FUNCTION ? Sql.of(function(written, false)) : new Sql();
      own.add(Change.replace(Span.of(written.operator().from()), sql));
    }
    if (has(Operator.SemiJoin.Option.PINNED)) {
      own.add(Change.before(in.written().span(), Layer.EXPRESSION, Sql.of("(")));
      own.add(Change.after(in.written().span(), Layer.EXPRESSION, Sql.of(PIN + ")")));
    }
    if (in.right() instanceof Relation.Subquery subquery) {
      writeSelectList(subquery.query().first());
    }
    changes.addAll(inside);
    changes.addAll(own);
    if (planned.proof() != null) {
      own.addAll(inside);
    }
    emitter.claim(planned.findings(), own);
  }

  private boolean has(Operator.SemiJoin.Option option) {
    return planned.options().contains(option);
  }

  private void around(String before, Sql after) {
    own.add(Change.before(operand, Layer.OPERAND, Sql.of(before)));
    own.add(Change.after(operand, Layer.OPERAND, after));
    emitter.noteMovedSubquery();
  }

  private void addGlobal(boolean overSubquery) {
    if (!(in.written() instanceof Expr.In written)) {
      // This is what the server itself makes of EXISTS, but for GLOBAL.
      own.add(
          Change.replace(
              Span.of(in.written().span().from()), Sql.of("(1 GLOBAL IN (SELECT 1 FROM")));
      own.add(Change.after(operand, Layer.OPERAND, Sql.of(" LIMIT 1))")));
      return;
    }
    own.add(
        switch (written.form()) {
          case OPERATOR -> Change.before(written.operator(), Layer.WORD, Sql.of("GLOBAL "));
          case FUNCTION -> Change.replace(written.operator(), Sql.of(function(written, true)));
          case QUANTIFIED, SINGLE_VALUE ->
              Change.replace(
                  written.operator(), Sql.of(written.negated() ? "GLOBAL NOT IN" : "GLOBAL IN"));
        });
    if (written.form() == Expr.In.Form.SINGLE_VALUE) {
      around("(SELECT singleValueOrNull(*) FROM ", Sql.of(")"));
    } else if (!overSubquery) {
      // GLOBAL IN with a bare table can fail with error 179.
      around("(SELECT * FROM ", Sql.of(")"));
    }
  }

  private void writeSelectList(BoundSelect first) {
    if (has(Operator.SemiJoin.Option.DISTINCT)) {
      own.add(
          Change.after(
              Span.of(first.written().clauses().selectKeyword()), Layer.WORD, Sql.of(" DISTINCT")));
    }
    if (has(Operator.SemiJoin.Option.RELABELLED)) {
      first.query().branches().forEach(this::relabel);
    }
  }

  private void relabel(BoundSelect branch) {
    branch.itemsThatMayRepeatALabel().forEach(at -> own.add(relabelling(branch, at)));
  }

  /** Gives the result column at that position an alias that no other has. */
  public static Change relabelling(BoundSelect branch, int at) {
    Span item = branch.written().items().get(at).span();
    return Change.after(item, Layer.CLAUSE, Sql.of(" AS ").name(OwnNames.PREFIX + at));
  }

  private String function(Expr.In written, boolean global) {
    String spelled = in.text().tokens().value(written.operator().from());
    boolean matchesNull = spelled.toLowerCase(Locale.ROOT).contains("null");
    String name =
        (global ? "Global" : "")
            + (written.negated() ? "Not" : "")
            + (matchesNull ? "Null" : "")
            + "In";
    return Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  /** Gives each subquery that a label shows its number for an alias, as the count has changed. */
  static List<Change> keepingNumbers(BoundQuery statement) {
    List<Change> changes = new ArrayList<>(0);
    SubqueryNumbers.of(statement)
        .forEach(
            (part, label) -> {
              Span span = (part instanceof Membership in ? in.operand() : part.written()).span();
              Tokens tokens = statement.text().tokens();
              if (part instanceof Scalar.Subquery && SubqueryNumbers.isQuantified(tokens, span)) {
                changes.addAll(extreme(tokens, span, label));
                return;
              }
              boolean bare = !tokens.is(span.from(), "(");
              changes.add(Change.before(span, Layer.OPERAND, Sql.of(bare ? "((" : "(")));
              changes.add(
                  Change.after(
                      span, Layer.OPERAND, Sql.of(bare ? ") AS " : " AS ").name(label).add(")")));
              if (part.written() instanceof Expr.In in && in.form() == Expr.In.Form.QUANTIFIED) {
                changes.add(Change.replace(in.operator(), Sql.of(in.negated() ? "NOT IN" : "IN")));
              }
            });
    return changes;
  }

  /** {@code > ALL (query)} can have no alias, so it is written as the server reads it. */
  private static List<Change> extreme(Tokens tokens, Span query, String label) {
    int quantifier = query.from() - 1;
    boolean greater = tokens.symbol(quantifier - 1).startsWith(">");
    String function = greater == tokens.is(quantifier, "ALL") ? "max" : "min";
    return List.of(
        Change.replace(Span.of(quantifier), Sql.of("((SELECT " + function + "(*) FROM")),
        Change.after(query, Layer.OPERAND, Sql.of(") AS ").name(label).add(")")));
  }
}
