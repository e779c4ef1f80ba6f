package dev.shardwise.driver.catalog;

import dev.shardwise.driver.config.Option;
import dev.shardwise.driver.totals.Total;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows of a Distributed table that are not on the shard that their key names. A verdict
 * holds for as long as all of these components stay equal.
 *
 * @param stamps of the table and its local table
 * @param cluster null when the user may not read it
 * @param replicated whether the engine itself keeps the replicas of a shard alike
 * @param skipsShards whether the table's own settings may let a read pass over a shard
 */
record PlacementCheck(
    Table table,
    Engine.Distributed engine,
    String stamps,
    @Nullable Cluster cluster,
    boolean replicated,
    boolean skipsShards) {

  private static final String SHARD = "_shard_num";

  Placement verdict(ShardQueries queries, ServerVersion version, long maxRows) {
    if (!version.atLeast(20, 1) || table.column(SHARD).isPresent()) {
      return unknown("the server has no virtual column " + SHARD + " for it");
    }
    if (cluster == null && !version.atLeast(21, 9)) {
      return unknown("the shards are not known; GRANT SELECT ON system.clusters would help");
    }
    try {
      long expected = queries.totalRows(table.name());
      if (expected > maxRows) {
        return unknown("it has more rows than " + Option.VERIFY_MAX_ROWS.key() + " allows");
      }
      List<ShardRows> shards = count(queries);
      long rows = shards.stream().mapToLong(ShardRows::rows).sum();
      long misplaced = shards.stream().mapToLong(ShardRows::misplaced).sum();
      if (misplaced > 0) {
        return misplaced(misplaced, "", cluster);
      }
      if (!queries.settings().changeable()) {
        // A limit in the shards' own profile could not be lifted, and may have ended the read.
        if (skipsShards || (rows < expected && rows < queries.totalRows(table.name()))) {
          return unknown("the check may have missed rows, and this user may not change settings");
        }
      }
      return rows == 0 ? new Placement(Placement.Verdict.EMPTY, "") : Placement.VERIFIED;
    } catch (SQLException e) {
      boolean needsRemote = ErrorCodes.of(e) == ErrorCodes.ACCESS_DENIED && readsAllReplicas();
      return unknown(
          needsRemote
              ? "its replicas may differ; GRANT REMOTE ON *.* would let each be checked"
              : "the check failed: " + CatalogException.summary(e));
    }
  }

  /** The shards that have rows, in order; of a shard's replicas, the worst counts. */
  List<ShardRows> count(ShardQueries queries) throws SQLException {
    List<ShardRows> counts = new ArrayList<>();
    if (cluster != null && readsAllReplicas()) {
      counts.addAll(countOnAllReplicas(queries, cluster));
    } else if (cluster == null && !replicated && queries.canChooseReplica()) {
      counts.addAll(countOnEachReplicaFound(queries));
    } else {
      counts.addAll(count(queries, table.name().sql(), SHARD, Map.of()));
    }
    counts.forEach(counted -> Total.CHECKED_ROWS.add(counted.rows()));
    Map<Integer, ShardRows> worst = new TreeMap<>();
    for (ShardRows next : counts) {
      worst.merge(
          next.shard(),
          next,
          (a, b) ->
              new ShardRows(
                  a.shard(), Math.max(a.rows(), b.rows()), Math.max(a.misplaced(), b.misplaced())));
    }
    return List.copyOf(worst.values());
  }

  private boolean readsAllReplicas() {
    return cluster != null && !replicated && cluster.hasReplicas();
  }

  /** clusterAllReplicas numbers the replicas as if each were a shard, in the cluster's order. */
  private List<ShardRows> countOnAllReplicas(ShardQueries queries, Cluster layout)
      throws SQLException {
    List<Integer> shardOfReplica = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (int shard = 0; shard < layout.shards().size(); shard++) {
      for (String replica : layout.shards().get(shard).replicas()) {
        if (!seen.add(replica)) {
          throw new SQLException("one server is a replica of several shards");
        }
        shardOfReplica.add(shard + 1);
      }
    }
    String from = ShardQueries.allReplicas(engine.cluster(), engine.local());
    return count(queries, from, "arrayElement(%s, %s)".formatted(shardOfReplica, SHARD), Map.of());
  }

  /** With no layout to read, asks for each shard's next replica until no new server answers. */
  private List<ShardRows> countOnEachReplicaFound(ShardQueries queries) throws SQLException {
    List<ShardRows> counts = new ArrayList<>();
    Set<Row> seen = new HashSet<>();
    for (int replica = 0; replica < ShardQueries.MOST_REPLICAS; replica++) {
      Map<String, String> choice = new HashMap<>(ShardQueries.onReplica(replica));
      choice.put("distributed_group_by_no_merge", "1");
      String servers =
          "SELECT count() AS _rows, concat(hostName(), ':', toString(tcpPort())) AS _server FROM "
              + table.name().sql();
      if (!seen.addAll(queries.rows(servers, choice, "_server"))) {
        break;
      }
      counts.addAll(count(queries, table.name().sql(), SHARD, choice));
    }
    return counts;
  }

  private List<ShardRows> count(
      ShardQueries queries, String from, String shard, Map<String, String> settings)
      throws SQLException {
    String key = engine.shardingKey();
    String misplaced =
        key == null
            ? "0"
            : "countIf(ifNull(%s != %s, 1))".formatted(ShardFormula.shardOf(key, cluster), shard);
    String select =
        "SELECT any(%s) AS _shard, count() AS _rows, %s AS _misplaced FROM %s GROUP BY %s"
            .formatted(shard, misplaced, from, SHARD);
    return queries.rows(select, settings, "_shard", "_rows", "_misplaced").stream()
        .map(row -> new ShardRows(Math.toIntExact(row.number(0)), row.number(1), row.number(2)))
        .toList();
  }

  /** {@code where} follows "on the wrong shard". */
  static Placement misplaced(long rows, String where, @Nullable Cluster cluster) {
    String detail = (rows == 1 ? "1 row is" : rows + " rows are") + " on the wrong shard" + where;
    return new Placement(
        Placement.Verdict.MISPLACED,
        cluster != null
            ? detail
            : detail
                + ", if the shards have equal weights; GRANT SELECT ON system.clusters would show"
                + " the weights");
  }

  static Placement unknown(String detail) {
    return new Placement(Placement.Verdict.UNKNOWN, detail);
  }
}
