package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.syntax.Formula.Operand;
import dev.shardwise.rewriter.syntax.MaskedExpression.Mark;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.List;

/**
 * Writes conditions in standard SQL for JSqlParser, which decides what AND, OR and NOT apply to.
 *
 * <p>ClickHouse also chains tests, as in {@code a = b IS NULL}, and JSqlParser does not. So the
 * test that binds tighter is read first, and masked as an operand of the other.
 */
final class ConditionMasker {
  /** How tightly a test binds in ClickHouse, from the loosest. */
  private enum Binding {
    NONE,
    IS,
    BETWEEN,
    COMPARISON
  }

  private final Cursor in;
  private final MaskedExpression out;
  private final ArithmeticMasker arithmetic;
  private final OperandReader operands;

  ConditionMasker(Cursor in, OperandReader operands) {
    this.in = in;
    this.out = new MaskedExpression();
    this.arithmetic = new ArithmeticMasker(in, out, operands);
    this.operands = operands;
  }

  /** Everything up to an alias, an arrow, a {@code ?} or the end of the expression. */
  Expr condition() {
    Mark start = out.mark();
    predicate();
    while (in.sees("AND") || in.sees("OR")) {
      pass();
      predicate();
    }
    return out.take(start).expr();
  }

  /** A NOT where standard SQL has none, as in {@code a + NOT b = c}. */
  Expr negation() {
    int from = in.at;
    if (seesAmbiguousNot()) {
      in.at++;
      Expr operand = operands.operand();
      return new Expr.Operation(in.since(from), Operator.OTHER, List.of(operand));
    }
    Mark start = out.mark();
    predicate();
    return out.take(start).expr();
  }

  private void predicate() {
    int negations = 0;
    for (; Keywords.seesNot(in) && !seesAmbiguousNot(); negations++) {
      in.descend();
      pass();
    }
    int from = in.at;
    if (seesAmbiguousNot()) {
      Mark start = out.mark();
      tests(Binding.NONE);
      List<Expr> read = List.of(out.take(start).expr());
      out.operand(new Expr.Operation(in.since(from), Operator.OTHER, read), in.since(from));
    } else if (Keywords.seesExists(in) && !continuesAfter(from + 1)) {
      pass();
      subquery("e");
    } else {
      tests(Binding.NONE);
    }
    in.ascend(negations);
  }

  /** Servers differ on whether {@code NOT (x) IN y} negates x or the IN, so both are OTHER. */
  private boolean seesAmbiguousNot() {
    return in.sees("NOT", "(") && continuesAfter(in.at + 1);
  }

  /** Whether these brackets are an operand of something that binds tighter than NOT. */
  private boolean continuesAfter(int opener) {
    int next = in.tokens.closer(opener) + 1;
    return binding(next) != Binding.NONE || arithmetic.continuesAt(next);
  }

  /** A value, and the tests after it that bind tighter than {@code floor}. */
  private void tests(Binding floor) {
    Mark start = out.mark();
    arithmetic.value();
    for (boolean chained = false; binding(in.at).compareTo(floor) > 0; chained = true) {
      if (chained) {
        out.fold(start);
      }
      boolean postfix = in.sees("IS");
      test();
      if (postfix && arithmetic.continuesAt(in.at)) {
        arithmetic.valueAfter(out.take(start));
      }
    }
  }

  private Binding binding(int token) {
    int at = in.tokens.symbol(token).equals("GLOBAL") ? token + 1 : token;
    boolean global = at > token;
    at += in.tokens.symbol(at).equals("NOT") ? 1 : 0;
    return switch (in.tokens.symbol(at)) {
      case "IN" ->
          in.endsAtPartition && in.tokens.is(at + 1, "PARTITION")
              ? Binding.NONE
              : Binding.COMPARISON;
      case "LIKE", "ILIKE", "REGEXP" -> global ? Binding.NONE : Binding.COMPARISON;
      case "BETWEEN" -> global ? Binding.NONE : Binding.BETWEEN;
      case "=", "==", "!=", "<>", "<", ">", "<=", ">=", "<=>" ->
          at > token ? Binding.NONE : Binding.COMPARISON;
      case "IS" -> at > token ? Binding.NONE : Binding.IS;
      default -> Binding.NONE;
    };
  }

  private void test() {
    while (in.sees("GLOBAL") || in.sees("NOT")) {
      pass();
    }
    switch (in.symbol()) {
      case "IS" -> is();
      case "BETWEEN" -> {
        pass();
        tighterThan(Binding.NONE);
        in.expect("AND");
        out.operator("AND");
        tighterThan(Binding.BETWEEN);
      }
      case "IN", "REGEXP" -> {
        pass();
        arithmetic.value();
      }
      case "LIKE", "ILIKE" -> {
        pass();
        arithmetic.value();
        escape();
      }
      case "<=>" -> {
        // JSqlParser takes it for the cosine distance of vectors.
        replace("IS NOT DISTINCT FROM");
        arithmetic.value();
      }
      default -> comparison();
    }
  }

  private void is() {
    pass();
    if (in.sees("NOT")) {
      pass();
    }
    if (in.takes("DISTINCT", "FROM")) {
      out.operator("DISTINCT FROM");
      tighterThan(Binding.IS);
    } else if (in.kind() == TokenKind.WORD || in.kind() == TokenKind.QUESTION_MARK) {
      out.operator(in.sees("NULL") ? "NULL" : "TRUE");
      in.skip();
    } else {
      throw in.unexpected("NULL");
    }
  }

  /** After {@code ESCAPE e}, JSqlParser would take the rest of the condition as well. */
  private void escape() {
    if (in.sees("ESCAPE")) {
      pass();
      int from = in.at;
      Expr character = operands.operand();
      out.operand("'!'", character, in.since(from));
    }
  }

  private void comparison() {
    replace(in.sees("==") ? "=" : in.symbol());
    boolean any = in.sees("ANY", "(") || in.sees("SOME", "(");
    if ((any || in.sees("ALL", "(")) && in.startsQuery(in.at + 2)) {
      pass();
      subquery("(SELECT e)");
    } else if (any) {
      Mark start = out.mark();
      arithmetic.value();
      Operand value = out.take(start);
      out.operand("ANY (SELECT e)", value.expr(), value.written());
    } else {
      arithmetic.value();
    }
  }

  private void tighterThan(Binding floor) {
    in.descend();
    Mark start = out.mark();
    tests(floor);
    out.fold(start);
    in.ascend(1);
  }

  private void subquery(String placeholder) {
    Expr.Subquery subquery = operands.subquery();
    out.operand(placeholder, subquery, subquery.span());
  }

  private void pass() {
    replace(in.symbol());
  }

  private void replace(String standard) {
    out.operator(standard);
    in.at++;
  }
}
