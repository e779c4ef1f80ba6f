package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.cost.Effort;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Site;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Keeps the shards from swapping the sides of their joins, where the first table is the largest.
 * The server expects few rows from a join with a filtered table, and then hashes those for the
 * next. Which side is hashed changes no row.
 */
record StreamFirstTable(Tools tools) implements PlanRule {
  private static final Setting SWAP = Setting.QUERY_PLAN_JOIN_SWAP_TABLE;

  @Override
  public Pipeline apply(Pipeline plan) {
    Context context = tools.context();
    Side first = plan.first();
    if (first == null
        || !plan.onShards()
        || first.exchange() != Exchange.NONE
        || plan.joins().size() < 2
        || !joinsOnlyTables(plan)
        || !tools.mayOptimise(plan.select())
        || !context.mayRecast(Rule.STREAM_FIRST_TABLE)
        || !context.server().choosesHashedSide()
        || context.settings().isWritten(SWAP)
        || !context.settings().mayChange(SWAP)
        || !tools.sizes().isLarge(first.input().relation())
        || !(tools.sizes().forced() || hashesLittle(plan))) {
      return plan;
    }
    Reason why = Phrase.FIRST_TABLE_STREAMED.of(SWAP, first.input().relation().label());
    return plan.noting(
        List.of(
            Finding.setting(
                Site.of(first.input()), Rule.STREAM_FIRST_TABLE, why, Map.of(SWAP, "'false'"))));
  }

  /**
   * The setting would reach the joins of a subquery too. The server knows no size of what GLOBAL
   * sends.
   */
  private static boolean joinsOnlyTables(Pipeline plan) {
    return plan.joins().stream().allMatch(join -> join.step().right().relation().query() == null)
        && plan.joins().stream().anyMatch(join -> join.right().exchange() != Exchange.BROADCAST);
  }

  /**
   * After a join that leaves few rows, hashing those would be better than hashing a large table.
   */
  private boolean hashesLittle(Pipeline plan) {
    Chain chain = Objects.requireNonNull(plan.chain());
    Estimates estimates = tools.estimates();
    int shards =
        Math.max(1, Shards.of(tools.context(), Stream.of(chain.first().relation())).count());
    double all = estimates.kept(plan.select(), chain.first());
    double rows = all;
    for (int index = 0; index < plan.joins().size(); index++) {
      Side right = plan.joins().get(index).right();
      // The size of a local table is that of one shard's.
      boolean sharedOut =
          right.exchange() == Exchange.LOCAL
              && right.input().relation() instanceof Relation.Sharded;
      double hashed = estimates.kept(plan.select(), right.input()) * (sharedOut ? 1 : shards);
      if (hashed > all || hashed > Math.max(rows, shards * Effort.ROWS_PER_ROUND_TRIP)) {
        return false;
      }
      rows = estimates.afterJoin(chain, index, rows);
    }
    return true;
  }
}
