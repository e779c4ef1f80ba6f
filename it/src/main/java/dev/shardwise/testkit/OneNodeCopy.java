package dev.shardwise.testkit;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A spare node that answers a query with all the cluster's rows at hand.
 *
 * <p>It has the same databases, tables and views, and each cluster's name means the node itself. So
 * the query runs there as it is written, and nothing that is under test has a say in the answer.
 */
final class OneNodeCopy implements AutoCloseable {
  private final List<Node> nodes;
  private final ClusterSpec spec;
  private final Backend backend;
  private @Nullable ShardedCluster spare;

  OneNodeCopy(List<Node> nodes, ClusterSpec spec, Backend backend) {
    this.backend = backend;
    this.nodes = nodes;
    this.spec = spec;
  }

  synchronized QueryResult result(Query query) {
    if (spare == null) {
      spare = ShardedCluster.start(spec.onOneNode(backend));
    }
    try (TableCopier copier =
        new TableCopier(nodes.get(0), new ClusterSchema(nodes, spec), spare.node(1))) {
      copier.copyWhatIsReadBy(query.sql());
      try {
        return query.run(spare.plainUrl()).result();
      } catch (SQLException e) {
        throw new ClusterException(
            "The query failed on the one-node copy: " + e.getMessage() + copier.whatWasLeftOut(),
            e);
      }
    }
  }

  @Override
  public synchronized void close() {
    if (spare != null) {
      spare.close();
    }
  }
}
