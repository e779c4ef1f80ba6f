package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Keys;
import dev.shardwise.rewriter.catalog.Locality;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks for a key that two tables have on different shards. It reads the keys of both, and brings
 * those of a sample to the initiator.
 *
 * @param shards for each shard of the right table, the left's shard on the same nodes, or 0; empty
 *     when the two have one cluster
 */
public record LocalityCheck(Keys left, Keys right, List<Integer> shards) {
  private static final Logger LOG = LoggerFactory.getLogger(LocalityCheck.class);

  /** Up to so many rows of the right table, no key is left out. */
  private static final long SAMPLE_ROWS = 1_000_000;

  /** Empty where the two clusters cannot be compared. */
  public static Optional<LocalityCheck> of(
      Keys left, Keys right, Function<String, Optional<Cluster>> clusters) {
    String own = clusterOf(left);
    if (!(right.table().engine() instanceof Engine.Distributed other)
        || other.cluster().equals(own)) {
      return Optional.of(new LocalityCheck(left, right, List.of()));
    }
    return clusters
        .apply(own)
        .map(LocalityCheck::nodes)
        .flatMap(
            nodes ->
                clusters
                    .apply(other.cluster())
                    .map(LocalityCheck::nodes)
                    .map(
                        others ->
                            new LocalityCheck(
                                left,
                                right,
                                others.stream().map(shard -> nodes.indexOf(shard) + 1).toList())));
  }

  /** Whether a change to the rows of that table voids the verdict. */
  boolean reads(Predicate<TableName> changed) {
    return Stream.of(left.table(), right.table())
        .anyMatch(
            table ->
                changed.test(table.name())
                    || (table.engine() instanceof Engine.Distributed engine
                        && changed.test(engine.local())));
  }

  String cluster() {
    return clusterOf(left);
  }

  Locality verdict(ShardQueries queries, long maxRows) {
    try {
      long rows = queries.totalRows(from(right));
      if (rows > maxRows || queries.totalRows(from(left)) > maxRows) {
        return Locality.UNKNOWN;
      }
      Row found =
          queries.rows(query(rows / SAMPLE_ROWS + 1), "_apart", "_spread", "_common").get(0);
      return found.number(0) > 0
          ? Locality.APART
          : found.number(1) > 0
              ? Locality.SPREAD
              : found.number(2) > 0 ? Locality.TOGETHER : Locality.DISJOINT;
    } catch (SQLException e) {
      LOG.debug(
          "Could not compare the keys of {} and {}", left.table().name(), right.table().name(), e);
      return Locality.UNKNOWN;
    }
  }

  private String query(long oneIn) {
    String sampled = "_key % " + oneIn + " = 0";
    String rightShard =
        shards.isEmpty() ? "_shard_num" : "arrayElement(" + shards + ", _shard_num)";
    String both =
        left.equals(right)
            ? shardsOfEachKey(right, rightShard, sampled, "[0, 1]")
            : shardsOfEachKey(right, rightShard, sampled, "[1]")
                + " UNION ALL "
                + shardsOfEachKey(
                    left,
                    "_shard_num",
                    "_key GLOBAL IN (SELECT DISTINCT %s AS _key FROM %s WHERE %s)"
                        .formatted(hash(right), from(right), sampled),
                    "[0]");
    return "SELECT countIf(NOT hasAll(_right, _left)) AS _apart, countIf(length(_right) > 1) AS _spread, count() AS _common FROM"
        + " (SELECT groupUniqArrayIf(_shard, has(_sides, 0)) AS _left, groupUniqArrayIf(_shard, has(_sides, 1)) AS _right"
        + " FROM ("
        + both
        + ") GROUP BY _key HAVING notEmpty(_left) AND notEmpty(_right))";
  }

  private String shardsOfEachKey(Keys keys, String shard, String condition, String sides) {
    return "SELECT _key, _shard, %s AS _sides FROM (SELECT DISTINCT %s AS _key, toUInt32(%s) AS _shard FROM %s WHERE %s)"
        .formatted(sides, hash(keys), shard, from(keys), condition);
  }

  /** As text, equal values of two types are one key. A NULL matches nothing, and is left out. */
  private static String hash(Keys keys) {
    return keys.expressions().stream()
        .map(key -> "toString(" + key + ")")
        .collect(Collectors.joining(", ", "cityHash64(", ")"));
  }

  private String from(Keys keys) {
    Table table = keys.table();
    return table.engine() instanceof Engine.Distributed
        ? table.name().sql()
        : "cluster(%s, %s, %s)"
            .formatted(
                Quoting.string(cluster()),
                Quoting.string(table.name().database()),
                Quoting.string(table.name().table()));
  }

  private static String clusterOf(Keys distributed) {
    return ((Engine.Distributed) distributed.table().engine()).cluster();
  }

  private static List<List<String>> nodes(Cluster cluster) {
    return cluster.shards().stream().map(Cluster.Shard::replicas).toList();
  }
}
