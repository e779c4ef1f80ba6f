package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.KeyFilters;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Wrappers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How many rows of each table of a planned SELECT are left by the subquery that the plan has put
 * around it.
 */
final class SideRows {
  private final Cardinality cardinality;
  private final Block plan;
  private final Map<Integer, Double> hashed = new HashMap<>();

  SideRows(Cardinality cardinality, Block plan) {
    this.cardinality = cardinality;
    this.plan = plan;
  }

  double travelling(int position) {
    Block block = plan.logical();
    return cardinality.rows(block.source(position))
        * cardinality.share(block, position, conditions(position, true))
        * shareByKeys(position, conditions(position, false));
  }

  /** Before it hashes them, the server applies the SELECT's filters, and carries them by keys. */
  double hashed(int position) {
    Block block = plan.logical();
    return hashed.computeIfAbsent(
        position, at -> cardinality.kept(block, at) * shareByKeys(at, KeyFilters.to(block, at)));
  }

  /** The INs by which that table is cut down to the keys of others. */
  List<Expression.Subquery> reductions(int position) {
    return Wrappers.conditionsOf(plan.tables().get(position)).stream()
        .filter(Expression.Subquery.class::isInstance)
        .map(Expression.Subquery.class::cast)
        .toList();
  }

  /** The copies of the SELECT's own, or else the ones that are carried over from another table. */
  private List<Expression> conditions(int position, boolean copies) {
    Block block = plan.logical();
    List<Expression> own =
        Lists.concat(
            block.where(),
            block.joins().stream().flatMap(join -> join.expressions().stream()).toList());
    return Wrappers.conditionsOf(plan.tables().get(position)).stream()
        .filter(
            one ->
                !(one instanceof Expression.Subquery)
                    && block.joinKeys().readsOnly(one, position)
                    && (Lists.indexOf(own, one) >= 0) == copies)
        .toList();
  }

  /** People often write one range for both keys, so a carried filter counts only if stricter. */
  private double shareOfCarried(int position, List<Expression> carried) {
    Block block = plan.logical();
    double own =
        carried.stream()
            .flatMap(filter -> filter.columns().stream())
            .distinct()
            .mapToDouble(column -> cardinality.keptShare(block, column))
            .reduce(1, (one, other) -> one * other);
    double share = cardinality.share(block, position, carried);
    return share < own ? share / own : 1;
  }

  /**
   * What carried filters and reductions leave. Each leaves keys that another table has, so the
   * strictest counts.
   */
  private double shareByKeys(int position, List<Expression> carried) {
    Block block = plan.logical();
    double share = shareOfCarried(position, carried);
    for (Expression.Subquery reduction : reductions(position)) {
      share =
          Math.min(
              share,
              cardinality.matchedShare(
                  block, (ColumnId) reduction.left().get(0), reduction.source()));
    }
    return share;
  }
}
