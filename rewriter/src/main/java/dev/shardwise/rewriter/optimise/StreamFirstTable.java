package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.cost.Prices;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Rel;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Keeps the shards from reordering their joins or swapping sides, where the first table is the
 * largest. The server expects few rows from a join with a filtered table, and then hashes those for
 * the next. It takes a bucket of a shuffle to be as large as its LIMIT. Which side is hashed
 * changes no row.
 */
record StreamFirstTable(Tools tools) implements UnaryOperator<Block> {
  private static final Setting SWAP = Setting.QUERY_PLAN_JOIN_SWAP_TABLE;
  private static final Setting ORDER = Setting.QUERY_PLAN_OPTIMIZE_JOIN_ORDER_LIMIT;

  @Override
  public Block apply(Block plan) {
    Context context = tools.context();
    if (!plan.runsOnShards()
        || plan.joins().isEmpty()
        || plan.access(0) != Block.Access.IN_PLACE
        || !(joinsBucket(plan) || (plan.joins().size() > 1 && joinsOnlyTables(plan)))
        || !tools.mayOptimise(plan)
        || !context.mayRecast(Rule.STREAM_FIRST_TABLE)
        || !context.server().choosesHashedSide()
        || !maySet(SWAP)
        || !tools.sizes().isLarge(plan.source(0))
        || !(tools.sizes().forced() || hashesLittle(plan))) {
      return plan;
    }
    if (plan.joins().size() == 1 || !context.server().reordersJoins()) {
      return streaming(plan, Map.of(SWAP, "false"));
    }
    if (maySet(ORDER) && (tools.sizes().forced() || !swellsMidway(plan.logical()))) {
      return streaming(plan, Map.of(SWAP, "false", ORDER, "1"));
    }
    // In an order of its own, a server that may not swap can hash the largest table.
    return joinsBucket(plan) ? streaming(plan, Map.of(SWAP, "false")) : plan;
  }

  private boolean maySet(Setting setting) {
    Settings settings = tools.context().settings();
    return !settings.isWritten(setting) && settings.mayChange(setting);
  }

  private static Block streaming(Block plan, Map<Setting, String> settings) {
    Rel.Source first = plan.source(0);
    return plan.noting(
        List.of(
            Finding.setting(
                first.site(),
                Rule.STREAM_FIRST_TABLE,
                Phrase.FIRST_TABLE_STREAMED.of(SWAP, first.label()),
                settings)));
  }

  /** Whether some join yields far more rows than go in or come out: another order may not. */
  private boolean swellsMidway(Block block) {
    double first = tools.cardinality().kept(block, 0);
    double rows = first;
    double most = first;
    for (int index = 0; index < block.joins().size(); index++) {
      rows = tools.cardinality().afterJoin(block, index, rows);
      most = Math.max(most, rows);
    }
    return most > 2 * Math.max(first, rows);
  }

  private static boolean joinsBucket(Block plan) {
    return plan.sources().stream().skip(1).anyMatch(side -> !Block.shuffledIn(side).isEmpty());
  }

  /**
   * The setting would reach the joins of a subquery too. The server knows no size of what GLOBAL
   * sends.
   */
  private static boolean joinsOnlyTables(Block plan) {
    return plan.sources().stream().allMatch(Rel.Scan.class::isInstance)
        && IntStream.range(1, plan.tables().size())
            .anyMatch(at -> plan.access(at) != Block.Access.BROADCAST);
  }

  /**
   * After a join that leaves few rows, hashing those would be better than hashing a large table.
   */
  private boolean hashesLittle(Block plan) {
    Block block = plan.logical();
    Cardinality cardinality = tools.cardinality();
    int shards = Math.max(1, Shards.of(tools.context(), block.source(0)).count());
    double all = cardinality.kept(block, 0);
    double rows = all;
    for (int position = 1; position < plan.tables().size(); position++) {
      // The size of a local table is that of one shard's.
      boolean sharedOut =
          (plan.access(position) == Block.Access.LOCAL && block.source(position).isShardedTable())
              || !Block.shuffledIn(plan.source(position)).isEmpty();
      double hashed = cardinality.kept(block, position) * (sharedOut ? 1 : shards);
      if (hashed > all || hashed > Math.max(rows, shards * Prices.ROWS_PER_ROUND_TRIP)) {
        return false;
      }
      rows = cardinality.afterJoin(block, position - 1, rows);
    }
    return true;
  }
}
