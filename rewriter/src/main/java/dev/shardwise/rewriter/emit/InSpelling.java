package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.SubqueryNumbers;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.SubqueryRef;
import dev.shardwise.rewriter.rel.TableRef;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import dev.shardwise.rewriter.unparse.SqlWords;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Writes one IN or EXISTS, in whichever way it is spelled. */
final class InSpelling {
  private final Emitter emitter;
  private final Block plan;
  private final Expression.Subquery planned;
  private final Membership in;
  private final Span operand;
  private final List<Change> own = new ArrayList<>(2);

  InSpelling(Emitter emitter, Block plan, Membership in, Expression.Subquery planned) {
    this.emitter = emitter;
    this.plan = plan;
    this.planned = planned;
    this.in = in;
    this.operand = in.operand().span();
  }

  void write(List<Change> changes) {
    List<Change> inside = new ArrayList<>(0);
    Rel.Source source = planned.source();
    boolean renamed =
        new RelationWriter(emitter, source)
            .write(plan.root().origin().naming().hidden(), inside, own);
    if (renamed && planned.ref().showsInLabel() && in.operand() instanceof Expr.Name name) {
      around("(", Sql.of(" AS ").name(String.join(".", name.parts())).add(")"));
    } else if (!Block.wrappers(planned.rows()).isEmpty()) {
      own.addAll(RelationWriter.withDatabase(source.subject()));
      around("(SELECT * FROM view(SELECT * FROM ", Sql.of("))"));
    }
    if (planned.isGlobal() && !in.isGlobal()) {
      addGlobal(
          source instanceof Rel.Derived derived && derived.form() == Rel.Derived.Form.IN_BRACKETS);
    } else if (!planned.isGlobal() && in.written() instanceof Expr.In written && written.global()) {
      own.add(
          Change.replace(
              Span.of(written.operator().from()),
              written.form() == Expr.In.Form.FUNCTION
                  ? Sql.of(SqlWords.inFunction(planned))
                  : new Sql()));
    }
    if (planned.choice().has(Option.PINNED)) {
      own.add(Change.before(in.written().span(), Layer.EXPRESSION, Sql.of("(")));
      own.add(Change.after(in.written().span(), Layer.EXPRESSION, Sql.of(SqlWords.PIN + ")")));
    }
    changes.addAll(inside);
    changes.addAll(own);
    if (planned.choice().isColocated()) {
      own.addAll(inside);
    }
    emitter.claim(Lists.concat(planned.choice().findings(), source.findings()), own);
  }

  private void around(String before, Sql after) {
    own.add(Change.before(operand, Layer.OPERAND, Sql.of(before)));
    own.add(Change.after(operand, Layer.OPERAND, after));
    emitter.noteMovedSubquery();
  }

  private void addGlobal(boolean overSubquery) {
    if (!(in.written() instanceof Expr.In written)) {
      own.add(Change.replace(Span.of(in.written().span().from()), Sql.of(SqlWords.GLOBAL_EXISTS)));
      own.add(Change.after(operand, Layer.OPERAND, Sql.of(SqlWords.GLOBAL_EXISTS_END)));
      return;
    }
    own.add(
        switch (written.form()) {
          case OPERATOR -> Change.before(written.operator(), Layer.WORD, Sql.of("GLOBAL "));
          case FUNCTION -> Change.replace(written.operator(), Sql.of(SqlWords.inFunction(planned)));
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

  /** Gives each subquery that a label shows its number for an alias, as the count has changed. */
  static List<Change> keepingNumbers(Subplan root) {
    List<Change> changes = new ArrayList<>(0);
    Set<Span> seen = new HashSet<>();
    for (Block block : root.allBlocks()) {
      for (Expression.Subquery subquery :
          block.written() == null ? List.<Expression.Subquery>of() : block.subqueries()) {
        String label = subquery.ref().label();
        TableRef rows = subquery.source().subject();
        if (label != null && seen.add(rows.written().span())) {
          changes.addAll(
              labelling(subquery.ref(), rows.text().tokens(), rows.written().span(), label));
        }
      }
    }
    return changes;
  }

  private static List<Change> labelling(SubqueryRef ref, Tokens tokens, Span query, String label) {
    if (ref.isScalar() && SubqueryNumbers.isQuantified(tokens, query)) {
      return extreme(tokens, query, label);
    }
    boolean bare = !tokens.is(query.from(), "(");
    List<Change> changes =
        List.of(
            Change.before(query, Layer.OPERAND, Sql.of(bare ? "((" : "(")),
            Change.after(
                query, Layer.OPERAND, Sql.of(bare ? ") AS " : " AS ").name(label).add(")")));
    return Objects.requireNonNull(ref.written()).written() instanceof Expr.In in
            && in.form() == Expr.In.Form.QUANTIFIED
        ? Lists.plus(changes, Change.replace(in.operator(), Sql.of(in.negated() ? "NOT IN" : "IN")))
        : changes;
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
