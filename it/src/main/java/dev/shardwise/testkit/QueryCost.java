package dev.shardwise.testkit;

import java.util.List;

/**
 * What one query cost, from {@code system.query_log} on every node that runs.
 *
 * <p>A node reads its own shard without a partial query unless {@code prefer_localhost_replica} is
 * 0. Set it so, and N shards cost N.
 *
 * @param queryId the query's id
 * @param sql the text that reached the server
 * @param partials the partial queries that finished
 * @param bytesSent what all nodes sent over the network for it, the result included
 * @param peakMemory the most memory that it, or any one of its partial queries, used
 * @param rowsRead the rows that it read, on all nodes
 */
public record QueryCost(
    String queryId,
    String sql,
    List<Partial> partials,
    long bytesSent,
    long peakMemory,
    long rowsRead) {

  /**
   * A query that one node sent to another.
   *
   * @param node the number of the node that ran it
   * @param sql its text
   */
  public record Partial(int node, String sql) {}

  /** Copies the list. */
  public QueryCost {
    partials = List.copyOf(partials);
  }

  /** How many partial queries finished. */
  public int partialQueries() {
    return partials.size();
  }
}
