package dev.shardwise.driver.placement;

import dev.shardwise.driver.config.Option;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.totals.Total;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads the key of every row of a table, where there are no parts to tell new rows from old. */
record RowCount(ProofSubject subject, NodeDirectory directory, ShardQueries queries) {
  private static final String SHARD = "_shard_num";

  /** A verdict, and the rows that it took to reach it. */
  record Result(Placement placement, long rows) {}

  /** See {@link #byShard}. */
  Result verdict(ServerVersion version, long maxRows, boolean everyReplica) throws SQLException {
    if (!version.atLeast(20, 1) || subject.keyColumns().column(SHARD).isPresent()) {
      return unknown("the server has no virtual column " + SHARD + " for it");
    }
    if (subject.cluster() == null && !version.atLeast(21, 9)) {
      return unknown("the shards are not known; GRANT SELECT ON system.clusters would help");
    }
    long expected = queries.totalRows(subject.table().sql());
    if (expected > maxRows) {
      return unknown("it has more rows than " + Option.VERIFY_MAX_ROWS.key() + " allows");
    }
    List<ShardCount> shards = byShard(everyReplica);
    long rows = shards.stream().mapToLong(ShardCount::rows).sum();
    long misplaced = shards.stream().mapToLong(ShardCount::misplaced).sum();
    if (misplaced > 0) {
      return new Result(Placements.misplaced(misplaced, "", subject.cluster()), rows);
    }
    // A limit in the shards' own profile could not be lifted, and may have ended the read.
    if (!queries.settings().changeable()
        && (subject.skipsShards()
            || (rows < expected && rows < queries.totalRows(subject.table().sql())))) {
      return unknown(Placements.MAY_HAVE_MISSED_ROWS);
    }
    return new Result(rows == 0 ? Placements.EMPTY : Placement.VERIFIED, rows);
  }

  /**
   * The shards that have rows, in order; of a shard's replicas, the worst counts.
   *
   * @param everyReplica whether even those of a Replicated table are all read, if they can be
   */
  List<ShardCount> byShard(boolean everyReplica) throws SQLException {
    Cluster layout = subject.cluster();
    List<ShardCount> counts =
        layout != null && (!layout.hasReplicas() || (subject.replicated() && !everyReplica))
            ? count(subject.table().sql(), SHARD, layout.shards().size(), Map.of())
            : directory.use(subject.target(), queries, this::count);
    counts.forEach(counted -> Total.CHECKED_ROWS.add(counted.rows()));
    Map<Integer, ShardCount> worst = new TreeMap<>();
    for (ShardCount next : counts) {
      worst.merge(
          next.shard(),
          next,
          (a, b) ->
              new ShardCount(
                  a.shard(), Math.max(a.rows(), b.rows()), Math.max(a.misplaced(), b.misplaced())));
    }
    return List.copyOf(worst.values());
  }

  private List<ShardCount> count(Nodes nodes) throws SQLException {
    Route.Direct direct = nodes.direct();
    if (direct != null) {
      return count(
          direct.reading(nodes.target(), Source.of(subject.local())),
          direct.shard(),
          nodes.shards(),
          Map.of());
    }
    if (nodes.unreached() != null && !subject.replicated()) {
      throw new SQLException(nodes.unreached());
    }
    List<ShardCount> counts = new ArrayList<>();
    for (Route route : nodes.routes()) {
      counts.addAll(count(subject.table().sql(), SHARD, nodes.shards(), route.settings()));
    }
    return counts;
  }

  private List<ShardCount> count(
      String from, String shard, int shards, Map<String, String> settings) throws SQLException {
    String misplaced =
        subject.engine().shardingKey() == null
            ? "0"
            : "countIf(ifNull(%s != %s, 1))".formatted(subject.shardOfRow(shards), shard);
    String select =
        "SELECT any(%s) AS _shard, count() AS _rows, %s AS _misplaced FROM %s GROUP BY %s"
            .formatted(shard, misplaced, from, SHARD);
    return queries.rows(select, settings, "_shard", "_rows", "_misplaced").stream()
        .map(row -> new ShardCount(Math.toIntExact(row.number(0)), row.number(1), row.number(2)))
        .toList();
  }

  private static Result unknown(String detail) {
    return new Result(Placements.unknown(detail), 0);
  }
}
