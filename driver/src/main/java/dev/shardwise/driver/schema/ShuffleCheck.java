package dev.shardwise.driver.schema;

import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.ShardFormula;
import dev.shardwise.rewriter.text.Quoting;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks a cluster whether it can shuffle. Each of its shards must pull its own bucket, which rests
 * on how the server scopes {@code shardNum()}; and from the same shards as the initiator would.
 *
 * @param from the cluster that has the rows
 * @param onto the one whose shards get the buckets
 */
public record ShuffleCheck(String from, Cluster source, String onto, Cluster target) {
  private static final Logger LOG = LoggerFactory.getLogger(ShuffleCheck.class);

  /** Two buckets show all that more would, and leave the other shards of a large cluster idle. */
  private static final int FEW_BUCKETS = 2;

  boolean passes(ShardQueries queries) {
    int shards = target.shards().size();
    try {
      boolean maySet = queries.settings().changeable();
      return layoutsAgree(queries)
          && pulls(queries, shards, maySet ? Map.of("prefer_localhost_replica", "1") : Map.of())
          && (!maySet
              || pulls(
                  queries,
                  Math.min(FEW_BUCKETS, shards),
                  Map.of("prefer_localhost_replica", "0", "async_query_sending_for_remote", "0")));
    } catch (SQLException e) {
      LOG.debug("Cannot shuffle from {} onto {}", from, onto, e);
      return false;
    }
  }

  /**
   * Each node reads a cluster by its own configuration, which may be older or newer than the
   * initiator's.
   */
  public boolean layoutsAgree(ShardQueries queries) throws SQLException {
    List<Row> nodes =
        queries.fromEveryNode(
            "clusterAllReplicas(%s, view(SELECT arraySort(groupArray(concat(toString(shard_num), ' ', host_name, ':', toString(port)))) AS _replicas FROM system.clusters WHERE cluster = %s))"
                .formatted(Quoting.string(onto), Quoting.string(from)),
            Map.of(),
            "arrayStringConcat(_replicas, ',')");
    String own =
        IntStream.range(0, source.shards().size())
            .boxed()
            .flatMap(
                at ->
                    source.shards().get(at).replicas().stream()
                        .map(replica -> (at + 1) + " " + replica))
            .sorted()
            .collect(Collectors.joining(","));
    return nodes.size() == target.shards().stream().mapToInt(shard -> shard.replicas().size()).sum()
        && nodes.stream().allMatch(node -> node.text(0).equals(own));
  }

  /**
   * Every shard of the source has each number once. Two reads stand in one statement, as they do in
   * a plan.
   */
  private boolean pulls(ShardQueries queries, int buckets, Map<String, String> settings)
      throws SQLException {
    int shards = target.shards().size();
    String bucket =
        "view(SELECT number FROM cluster(%s, numbers(1, %d)) WHERE number%s%s)"
            .formatted(
                Quoting.string(from),
                buckets,
                ShardFormula.IS_THE_READERS,
                ShardFormula.limit(buckets, shards));
    List<Row> rows =
        queries.fromEveryNode(
            "cluster(%s, view(SELECT number, count() AS _rows FROM (SELECT * FROM %s UNION ALL SELECT * FROM %2$s) GROUP BY number))"
                .formatted(Quoting.string(onto), bucket),
            settings,
            "_shard_num",
            "number",
            "_rows");
    return rows.size() == buckets
        && rows.stream()
            .allMatch(
                row ->
                    row.number(0) == row.number(1) && row.number(2) == 2L * source.shards().size());
  }
}
