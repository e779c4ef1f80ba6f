package dev.shardwise.testkit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Assertions about a query on a cluster. Each runs the query on node 1, and throws {@link
 * AssertionError}, so any test framework will do.
 *
 * <pre>{@code
 * assertThatQuery(cluster, "SELECT ... FROM orders JOIN customer USING (cust) WHERE day = ?", 7)
 *     .returnsWhatOneNodeWould()
 *     .costsAtMostPartialQueries(4);
 * }</pre>
 */
public final class QueryAssert {
  /** A test wants the plan that the driver settles on, not the one it uses while it checks. */
  private static final String WAIT_FOR_CHECKS = "?shardwise.verify_wait=60s";

  private static final int PARTIAL_WIDTH = 300;

  private final ShardedCluster cluster;
  private final String url;
  private final Query query;

  private QueryAssert(ShardedCluster cluster, String url, Query query) {
    this.cluster = cluster;
    this.url = url;
    this.query = query;
  }

  /**
   * Assertions about this query, sent through the Shardwise driver.
   *
   * @param parameters a value for each {@code ?}
   */
  public static QueryAssert assertThatQuery(
      ShardedCluster cluster, String sql, @Nullable Object... parameters) {
    return new QueryAssert(cluster, cluster.url() + WAIT_FOR_CHECKS, Query.of(sql, parameters));
  }

  /** The same query, sent as it is written through the vendor's driver. */
  public QueryAssert throughPlainDriver() {
    return new QueryAssert(cluster, cluster.plainUrl(), query);
  }

  /** The same query under a server setting, on the cluster and on the one-node copy. */
  public QueryAssert withSetting(String name, Object value) {
    return new QueryAssert(cluster, url, query.withSetting(name, value));
  }

  /**
   * Asserts that the nodes send each other no more than this many queries for it. Every shard
   * counts, the initiator's too, so a scan of N shards costs N.
   */
  public QueryAssert costsAtMostPartialQueries(int limit) {
    QueryCost cost = cluster.cost(run(query.withSetting("prefer_localhost_replica", 0)).queryId());
    if (cost.partialQueries() > limit) {
      throw new AssertionError(
          "Expected at most %d partial queries, but there were %d.\nThe server received: %s\n%s"
              .formatted(limit, cost.partialQueries(), cost.sql(), fanOut(cost)));
    }
    return this;
  }

  /**
   * Asserts that its labels, types and rows, in any order, are those of {@link
   * ShardedCluster#resultOnOneNode}.
   */
  public QueryAssert returnsWhatOneNodeWould() {
    run(query)
        .result()
        .differenceFrom(cluster.resultOnOneNode(query))
        .ifPresent(
            difference -> {
              throw new AssertionError(
                  "The cluster does not return what one node would for: %s\n%s"
                      .formatted(query.sql(), difference));
            });
    return this;
  }

  private Query.Answer run(Query toRun) {
    try {
      return toRun.run(url);
    } catch (SQLException e) {
      throw new AssertionError(
          "The query failed on the cluster: " + query.sql() + "\n" + e.getMessage(), e);
    }
  }

  /** Each distinct partial query, with the nodes that ran it. */
  private static String fanOut(QueryCost cost) {
    Map<String, List<Integer>> nodesBySql =
        cost.partials().stream()
            .collect(
                groupingBy(
                    QueryCost.Partial::sql,
                    LinkedHashMap::new,
                    mapping(QueryCost.Partial::node, toList())));
    StringBuilder lines = new StringBuilder();
    nodesBySql.forEach(
        (sql, nodes) ->
            lines.append(
                "  %d on nodes %s: %s\n"
                    .formatted(
                        nodes.size(),
                        nodes,
                        sql.length() > PARTIAL_WIDTH
                            ? sql.substring(0, PARTIAL_WIDTH) + "..."
                            : sql)));
    return lines.toString().stripTrailing();
  }
}
