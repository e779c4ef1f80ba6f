package dev.shardwise.lint.live;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.driver.catalog.ShardRows;
import dev.shardwise.lint.schema.ShardingKey;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Where one Distributed table's rows lie.
 *
 * @param skew the fullest shard's rows over its fair share, by weight; 1 is even
 * @param partitions the misplaced rows by the id of their partition, where that is known
 * @param constraints for each shard, what would keep more rows from being misplaced; empty if none
 *     is
 * @param detail why the check failed, or a doubt about its result; may be empty
 */
public record TableCheck(
    Table table,
    Engine.Distributed engine,
    Status verdict,
    List<Long> rowsByShard,
    long misplaced,
    double skew,
    SortedMap<String, Long> partitions,
    List<String> constraints,
    String detail) {

  /** The outcome. */
  public enum Status {
    PLACED,
    MISPLACED,
    EMPTY,
    /** There is no key, or one such as {@code rand()}, so no shard is the right one. */
    NO_FIXED_KEY,
    FAILED
  }

  public long rows() {
    return rowsByShard.stream().mapToLong(Long::longValue).sum();
  }

  ShardingKey key() {
    return ShardingKey.of(engine);
  }

  static TableCheck of(LiveCatalog catalog, Table table) {
    Engine.Distributed engine = (Engine.Distributed) table.engine();
    List<ShardRows> shards;
    SortedMap<String, Long> partitions;
    try {
      shards = catalog.shardRows(table);
      partitions = catalog.misplacedPartitions(table);
    } catch (SQLException e) {
      String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      return new TableCheck(
          table, engine, Status.FAILED, List.of(), 0, 1, new TreeMap<>(), List.of(), reason);
    }
    List<Long> rows = shards.stream().map(ShardRows::rows).toList();
    boolean repeatable = ShardingKey.of(engine).isRepeatable();
    long misplaced = repeatable ? shards.stream().mapToLong(ShardRows::misplaced).sum() : 0;
    Status verdict;
    if (!repeatable) {
      verdict = Status.NO_FIXED_KEY;
    } else if (misplaced > 0) {
      verdict = Status.MISPLACED;
    } else {
      verdict = rows.stream().allMatch(count -> count == 0) ? Status.EMPTY : Status.PLACED;
    }
    Optional<Cluster> cluster = catalog.cluster(engine.cluster());
    String doubt =
        misplaced > 0 && cluster.isEmpty()
            ? "this assumes shards of equal weight; GRANT SELECT ON system.clusters would show the weights"
            : "";
    List<Integer> weights =
        cluster
            .map(known -> known.shards().stream().map(Cluster.Shard::weight).toList())
            .orElse(Collections.nCopies(rows.size(), 1));
    List<String> constraints =
        misplaced > 0 ? catalog.checkConstraints(table, rows.size()) : List.of();
    return new TableCheck(
        table,
        engine,
        verdict,
        rows,
        misplaced,
        skew(rows, weights),
        partitions,
        constraints,
        doubt);
  }

  /** The fullest shard's rows over its fair share, by weight. */
  public static double skew(List<Long> rows, List<Integer> weights) {
    double perWeight =
        rows.stream().mapToDouble(Long::doubleValue).sum()
            / weights.stream().mapToInt(w -> w).sum();
    return IntStream.range(0, Math.min(rows.size(), weights.size()))
        .filter(shard -> weights.get(shard) > 0 && perWeight > 0)
        .mapToDouble(shard -> rows.get(shard) / (perWeight * weights.get(shard)))
        .max()
        .orElse(1);
  }
}
