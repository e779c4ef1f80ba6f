package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Equality;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.JoinKeys;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Repeats outside an OR what each of its branches asks for: an equality of two tables, which can
 * then be a join's key, and some condition on one table, which can then filter it. The OR holds
 * only where these do.
 *
 * <pre>Filter[(k AND p) OR (k AND q)]  becomes  Filter[k, p OR q]</pre>
 *
 * @param alsoInOn whether the server accepts an ON in that form
 */
record FactorOr(boolean alsoInOn) implements RecastRule.OfSelect {
  @Override
  public Rule id() {
    return Rule.FACTOR_OR;
  }

  @Override
  public Block apply(Block block, Sizes sizes, Cardinality cardinality) {
    List<Integer> large =
        IntStream.range(0, block.tables().size())
            .filter(at -> Forms.readsLargeTable(block.source(at), sizes))
            .boxed()
            .toList();
    if (block.joins().isEmpty() || large.isEmpty()) {
      return block;
    }
    // A second filter pays only on a large table that travels, and a lone one stays where it is.
    List<Integer> mayTravel = large.size() > 1 ? large : List.of();
    List<Site> sites = new ArrayList<>();
    UnaryOperator<List<Expression>> factored =
        conditions ->
            conditions.stream()
                .flatMap(
                    condition -> {
                      List<Expression> implied = implied(block, condition, mayTravel);
                      if (!implied.isEmpty()) {
                        sites.add(Site.of(condition, block).about("OR"));
                      }
                      return Lists.plus(implied, without(implied, condition)).stream();
                    })
                .toList();
    // Under ANY and the like, the server may pick another match for another ON.
    Block changed =
        block
            .withJoins(
                block.tables().get(0),
                Lists.map(
                    block.joins(),
                    join ->
                        alsoInOn && join.type().joinsEveryMatch()
                            ? join.on(join.type(), factored.apply(join.expressions()))
                            : join))
            .withWhere(factored.apply(block.where()));
    for (Site site : sites) {
      changed = saying(changed, site, Phrase.OR_FACTORED.of());
    }
    return sites.isEmpty() ? block : changed;
  }

  private static List<Expression> implied(
      Block block, Expression condition, List<Integer> mayTravel) {
    JoinKeys keys = block.joinKeys();
    if (!condition.is("or")
        || condition.columns().stream().map(keys::position).distinct().count() < 2) {
      return List.of();
    }
    List<List<Expression>> branches = Lists.map(condition.arguments(), Expression::conjuncts);
    List<Expression> implied =
        new ArrayList<>(
            branches.get(0).stream()
                .filter(
                    part ->
                        equated(part).stream()
                                    .map(keys::position)
                                    .filter(at -> at >= 0)
                                    .distinct()
                                    .count()
                                == 2
                            && isInEveryBranch(equated(part), branches))
                .toList());
    for (int table : mayTravel) {
      List<List<Expression>> own =
          Lists.map(
              branches,
              branch ->
                  branch.stream().filter(part -> Forms.mayMoveInto(block, table, part)).toList());
      if (own.stream().noneMatch(List::isEmpty)) {
        implied.add(
            Expression.call("or", Lists.map(own, parts -> Expression.combined("and", parts))));
      }
    }
    return implied;
  }

  /** The OR without the keys that now stand beside it, unless they guard what could throw. */
  private static Expression without(List<Expression> implied, Expression or) {
    List<Set<ColumnId>> keys =
        implied.stream().map(FactorOr::equated).filter(pair -> !pair.isEmpty()).toList();
    if (keys.isEmpty() || !Movability.isFree(or)) {
      return or;
    }
    List<List<Expression>> rest =
        Lists.map(
            or.arguments(),
            branch ->
                branch.conjuncts().stream().filter(part -> !keys.contains(equated(part))).toList());
    return Lists.any(rest, List::isEmpty)
        ? or
        : Expression.call("or", Lists.map(rest, parts -> Expression.combined("and", parts)));
  }

  private static boolean isInEveryBranch(Set<ColumnId> columns, List<List<Expression>> branches) {
    return branches.stream()
        .allMatch(branch -> branch.stream().map(FactorOr::equated).anyMatch(columns::equals));
  }

  private static Set<ColumnId> equated(Expression part) {
    return Equality.of(part).stream()
        .filter(Equality::mayMoveToOn)
        .flatMap(pair -> Stream.of(pair.left(), pair.right()))
        .collect(Collectors.toSet());
  }
}
