package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep.Equality;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Repeats outside an OR what each of its branches asks for: an equality of two tables, which can
 * then be a join's key, and some condition on one table, which can then filter it. The OR stays,
 * and holds only where these do.
 */
final class FactorOr implements Restater {
  @Override
  public Rule rule() {
    return Rule.FACTOR_OR;
  }

  @Override
  public List<Restatement> apply(BoundSelect select, Sizes sizes, Estimates estimates) {
    List<Input> large =
        select.inputs().stream()
            .filter(input -> Forms.readsLargeTable(input.relation(), sizes))
            .toList();
    if (select.joins().isEmpty() || large.isEmpty()) {
      return List.of();
    }
    // A second filter pays only on a large table that travels, and a lone one stays where it is.
    List<Input> mayTravel = large.size() > 1 ? large : List.of();
    // Under ANY and the like, the server may pick another match for another ON.
    Stream<Scalar> ofJoins =
        select.joins().stream()
            .filter(step -> step.strictness() == Join.Strictness.ALL)
            .flatMap(step -> step.conditions().stream());
    return Stream.concat(select.filters().stream(), ofJoins)
        .flatMap(condition -> factored(select, condition, mayTravel).stream())
        .toList();
  }

  private static Optional<Restatement> factored(
      BoundSelect select, Scalar condition, List<Input> mayTravel) {
    if (!(condition instanceof Scalar.Call)
        || !condition.is("or")
        || select.inputs().stream().anyMatch(condition::readsOnly)) {
      return Optional.empty();
    }
    List<List<Scalar>> branches = condition.operands().stream().map(Scalar::conjuncts).toList();
    List<Sql> implied = new ArrayList<>();
    branches.get(0).stream()
        .filter(part -> isSharedKey(part, branches))
        .forEach(key -> implied.add(Copies.of(key)));
    mayTravel.forEach(table -> filterOn(table, branches).ifPresent(implied::add));
    if (implied.isEmpty()) {
      return Optional.empty();
    }
    Span span = condition.written().span();
    return Optional.of(
        new Restatement(
            new Site(Span.of(span.from()), "OR"),
            Phrase.OR_FACTORED.of(),
            List.of(
                Change.before(span, Layer.GUARD, new Sql().joined(" AND ", implied).add(" AND (")),
                Change.after(span, Layer.GUARD, Sql.of(")")))));
  }

  private static boolean isSharedKey(Scalar part, List<List<Scalar>> branches) {
    Set<ColumnId> columns = equated(part);
    return columns.stream().map(ColumnId::input).distinct().count() == 2
        && isInEveryBranch(columns, branches);
  }

  private static boolean isInEveryBranch(Set<ColumnId> columns, List<List<Scalar>> branches) {
    return branches.stream()
        .allMatch(branch -> branch.stream().map(FactorOr::equated).anyMatch(columns::equals));
  }

  private static Set<ColumnId> equated(Scalar part) {
    return Equality.of(part).stream()
        .filter(Equality::mayMoveToOn)
        .flatMap(pair -> Stream.of(pair.left(), pair.right()))
        .collect(Collectors.toSet());
  }

  private static Optional<Sql> filterOn(Input table, List<List<Scalar>> branches) {
    List<Sql> alternatives = new ArrayList<>();
    for (List<Scalar> branch : branches) {
      List<Sql> own =
          branch.stream()
              .filter(part -> Forms.mayMoveInto(table, part))
              .map(part -> Copies.bracketed(Copies.of(part)))
              .toList();
      if (own.isEmpty()) {
        return Optional.empty();
      }
      alternatives.add(new Sql().joined(" AND ", own));
    }
    return Optional.of(Copies.bracketed(new Sql().joined(" OR ", alternatives)));
  }
}
