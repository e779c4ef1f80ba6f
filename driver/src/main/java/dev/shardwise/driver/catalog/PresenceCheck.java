package dev.shardwise.driver.catalog;

import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.syntax.Quoting;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks each node of a cluster whether it has a table, and with how many rows.
 *
 * @param layout null when the user may not read it
 * @param through a Distributed table over the cluster, if the statement reads one
 */
record PresenceCheck(
    TableName table, String cluster, @Nullable Cluster layout, @Nullable TableName through) {

  private static final Logger LOG = LoggerFactory.getLogger(PresenceCheck.class);

  Presence verdict(ShardQueries queries, ServerInfo server) {
    // A dictionary counts no rows until it is loaded, which says nothing about its contents.
    String describe =
        ("SELECT count() AS _found, max(if(engine = 'Dictionary', -1, %s)) AS _rows"
                + " FROM system.tables WHERE database = %s AND name = %s")
            .formatted(
                Listing.rowCount(server),
                Quoting.string(table.database()),
                Quoting.string(table.table()));
    List<String> ways = new ArrayList<>();
    if (through != null) {
      ways.add(through.sql());
    }
    // A Distributed table reaches one replica of each shard, and so is only the second best.
    boolean best = layout != null && ShardQueries.hasReplicas(layout);
    ways.add(
        best ? 0 : ways.size(), ShardQueries.allReplicas(cluster, new TableName("system", "one")));
    for (String way : ways) {
      try {
        return judge(ask(queries, way, describe));
      } catch (SQLException e) {
        LOG.debug("Could not ask the nodes of {} for {} through {}", cluster, table, way, e);
      }
    }
    return Presence.UNKNOWN;
  }

  /**
   * Each node runs the right side of the join for itself. A RIGHT JOIN that matches nothing returns
   * that row even from an empty shard, and reads none of the left table.
   */
  private static List<Row> ask(ShardQueries queries, String way, String describe)
      throws SQLException {
    String select =
        ("SELECT _found, _rows, _server, shardCount() AS _nodes FROM %s AS _left ALL RIGHT JOIN"
                + " (SELECT *, concat(hostName(), ':', toString(tcpPort())) AS _server FROM (%s))"
                + " AS _right ON 0")
            .formatted(way, describe);
    List<Row> nodes = queries.rows(select, "_found", "_rows", "_server", "_nodes");
    long answered = nodes.stream().map(node -> node.text(2)).distinct().count();
    if (nodes.isEmpty() || answered != nodes.get(0).number(3)) {
      throw new SQLException("not every node answered for itself");
    }
    return nodes;
  }

  private static Presence judge(List<Row> nodes) {
    if (nodes.stream().anyMatch(node -> node.number(0) == 0)) {
      return Presence.SOME_NODES;
    }
    long sizes = nodes.stream().mapToLong(n -> n.number(1)).filter(n -> n >= 0).distinct().count();
    return sizes > 1 ? Presence.DIFFERENT_ROWS : Presence.EVERY_NODE;
  }
}
