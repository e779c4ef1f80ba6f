package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Cost;
import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.BoundQuery;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Membership;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts the partial queries of text as it is written, were the server to allow it. */
final class Costs {
  private final Map<BoundQuery, Cost> known = new HashMap<>();

  /** The price of an IN or JOIN that the shards run, with their read of the left table. */
  Choice.Price onShards(Relation right, boolean global, Outcome planned, int shards) {
    Cost before = Cost.N.plus(global ? of(right) : of(right).onEveryShard());
    return new Choice.Price(before, times(1 + planned.fanOuts()), shards);
  }

  static Cost times(int fanOuts) {
    return fanOuts == 0 ? Cost.ZERO : new Cost(List.of(fanOuts));
  }

  Cost of(Relation relation) {
    BoundQuery query = relation.query();
    return query != null ? of(query) : relation instanceof Relation.Sharded ? Cost.N : Cost.ZERO;
  }

  private Cost of(BoundQuery query) {
    Cost cost = known.get(query);
    if (cost == null) {
      cost = Cost.ZERO;
      for (Block block : query.blocks()) {
        cost = cost.plus(of(block));
      }
      known.put(query, cost);
    }
    return cost;
  }

  private Cost of(Block block) {
    List<Input> inputs = block.inputs();
    boolean sharded = !inputs.isEmpty() && inputs.get(0).relation() instanceof Relation.Sharded;
    Cost cost = Cost.ZERO;
    for (int i = 0; i < inputs.size(); i++) {
      Cost side = of(inputs.get(i).relation());
      boolean once = !sharded || i == 0 || block.select().joins().get(i - 1).head().global();
      cost = cost.plus(once ? side : side.onEveryShard());
    }
    boolean pushedDown = !cost.equals(Cost.ZERO);
    for (Membership membership : block.memberships()) {
      Cost side = of(membership.right());
      boolean once = !pushedDown || membership.global() || membership.expr() instanceof Expr.Exists;
      cost = cost.plus(once ? side : side.onEveryShard());
    }
    for (BoundQuery scalar : block.scalars()) {
      cost = cost.plus(of(scalar));
    }
    return cost;
  }
}
