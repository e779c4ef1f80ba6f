package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.PartialQueries;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.Summary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Counts the partial queries of a tree as it is written, were the server to allow it. */
final class FanOuts {
  private final Map<Subplan, PartialQueries> known = new HashMap<>();

  /** Of an IN or JOIN that the shards run, with their read of the left table. */
  Finding.Price onShards(Rel.Source right, boolean global, Rel.Source planned, int shards) {
    PartialQueries before = PartialQueries.N.plus(global ? of(right) : of(right).onEveryShard());
    return new Finding.Price(before, times(1 + Summary.of(planned).fanOuts()), shards);
  }

  /** Of one that stays as it is, on the initiator. */
  Finding.Price unchanged(List<Rel.Source> reads, int shards) {
    PartialQueries count =
        reads.stream().map(this::of).reduce(PartialQueries.ZERO, PartialQueries::plus);
    return new Finding.Price(count, count, shards);
  }

  /** Each bucket of each of these tables asks every shard. */
  static PartialQueries pulling(List<Rel.Scan> shuffled) {
    return shuffled.stream()
        .map(scan -> Objects.requireNonNull(scan.shuffle()))
        .map(
            shuffle ->
                shuffle.leavesShardsIdle()
                    ? times(shuffle.buckets())
                    : PartialQueries.N.onEveryShard())
        .reduce(PartialQueries.ZERO, PartialQueries::plus);
  }

  static PartialQueries times(int fanOuts) {
    return new PartialQueries(List.of(fanOuts));
  }

  private PartialQueries of(Rel.Source source) {
    if (!(source instanceof Rel.Derived derived)) {
      return source.isShardedTable() ? PartialQueries.N : PartialQueries.ZERO;
    }
    PartialQueries count = known.get(derived.subplan());
    if (count == null) {
      count = PartialQueries.ZERO;
      for (Block block : derived.subplan().blocks()) {
        count = count.plus(of(block));
      }
      known.put(derived.subplan(), count);
    }
    return count;
  }

  private PartialQueries of(Block block) {
    PartialQueries count = PartialQueries.ZERO;
    for (int at = 0; at < block.tables().size(); at++) {
      PartialQueries side = of(block.source(at));
      boolean once =
          at == 0
              || !block.source(0).isShardedTable()
              || block.joins().get(at - 1).choice().global();
      count = count.plus(once ? side : side.onEveryShard());
    }
    boolean pushedDown = !count.equals(PartialQueries.ZERO);
    for (Expression.Subquery subquery : block.subqueries()) {
      PartialQueries side = of(subquery.source());
      count =
          count.plus(
              !pushedDown || subquery.isGlobal() || subquery.operands().isEmpty()
                  ? side
                  : side.onEveryShard());
    }
    return count;
  }
}
