package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The new analyzer labels a subquery by a count, as in {@code in(id, _subquery_2)}. It counts in
 * the order in which it resolves them: FROM, then the select list, then the other clauses.
 */
public final class SubqueryNumbers {
  private final Map<BoundQuery, Long> sizes = new HashMap<>();
  private final IdentityHashMap<Scalar, String> labels = new IdentityHashMap<>(2);
  private long count;

  private SubqueryNumbers() {}

  /** Whether a label of this SELECT has such a number in it. */
  public static boolean showIn(BoundSelect select) {
    return select.scope().rules().tree()
        && (select.memberships().stream().anyMatch(select::showsInLabel)
            || select.subqueries().stream().anyMatch(select::showsInLabel));
  }

  /** The label of each subquery that a label shows, in the statement with that query. */
  public static IdentityHashMap<Scalar, String> of(BoundQuery statement) {
    SubqueryNumbers numbers = new SubqueryNumbers();
    if (statement.first().scope().rules().tree()) {
      numbers.countInside(statement);
    }
    return numbers.labels;
  }

  /** Whether the subquery at those tokens is that of {@code > ALL} or its kin. */
  public static boolean isQuantified(Tokens tokens, Span subquery) {
    int word = subquery.from() - 1;
    return tokens.symbol(word - 1).matches("[<>]=?")
        && Stream.of("ALL", "ANY", "SOME").anyMatch(quantifier -> tokens.is(word, quantifier));
  }

  /** A CTE counts at each use. */
  private void countInside(BoundQuery query) {
    Long known = sizes.get(query);
    long before = count;
    for (BoundSelect select : known == null ? query.branches() : List.<BoundSelect>of()) {
      select.inputs().forEach(input -> count(input.relation(), 1));
      Set<Scalar> used = Collections.newSetFromMap(new IdentityHashMap<>(0));
      select.in(Place.ON).forEach(root -> count(select, root, used));
      select.clauses.forEach(
          (place, roots) ->
              roots.stream()
                  .filter(root -> place != Place.ON)
                  .forEach(root -> count(select, root, used)));
    }
    count += known == null ? 0 : known;
    sizes.put(query, count - before);
  }

  /** What is inside a view does not count. */
  private void count(Relation relation, int itself) {
    if (relation instanceof Relation.Cte
        || (relation instanceof Relation.Subquery one && !one.inViewFunction())) {
      count += itself;
      countInside(Objects.requireNonNull(relation.query()));
    }
  }

  /** An alias counts where it is defined, and once more if it is used; a lambda, at each call. */
  private void count(BoundSelect select, Scalar part, Set<Scalar> used) {
    if (part instanceof Scalar.Alias alias
        && !alias.defines()
        && !(alias.written() instanceof Expr.Call)
        && !used.add(alias.value())) {
      return;
    }
    List<Scalar> operands = part.operands();
    for (int at = 0; at < operands.size(); at++) {
      boolean betweenAgain = at == 2 && (part.is("between") || part.is("notbetween"));
      if (betweenAgain && operands.get(0) instanceof Scalar.Subquery) {
        count(select, operands.get(0), used);
      }
      count(select, operands.get(at), used);
    }
    if (part instanceof Scalar.Subquery subquery) {
      label(select, part, subquery.query());
      // x > ALL (query) becomes a subquery over the query.
      boolean quantified = isQuantified(subquery.query().text().tokens(), part.written().span());
      count(new Relation.Subquery(subquery.query(), false), quantified ? 2 : 1);
    } else if (part instanceof Membership in) {
      boolean named =
          in.written() instanceof Expr.In written && written.right() instanceof Expr.Aliased;
      if (in.comparesRowByRow()
          && !named
          && in.right() instanceof Relation.Subquery one
          && !one.inViewFunction()) {
        label(select, in, one.query());
      }
      count(in.right(), in.right() instanceof Relation.Cte ? 0 : in.comparesRowByRow() ? 1 : 2);
    }
  }

  private void label(BoundSelect select, Scalar part, BoundQuery query) {
    if (query.text().own() && select.showsInLabel(part)) {
      labels.putIfAbsent(part, "_subquery_" + (count + 1));
    }
  }
}
