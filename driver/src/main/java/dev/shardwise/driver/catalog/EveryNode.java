package dev.shardwise.driver.catalog;

import dev.shardwise.driver.ledger.LedgerSql;
import dev.shardwise.rewriter.SqlQuoting;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has each node of a cluster, and the initiator, run a query that gives one row. */
final class EveryNode {

  private final ShardQueries queries;
  private final List<UnaryOperator<String>> ways = new ArrayList<>();
  private @Nullable String initiator;

  /**
   * Goes through {@code clusterAllReplicas}, which needs a grant, or through a Distributed table.
   *
   * @param layout null when the user may not read it
   */
  EveryNode(
      ShardQueries queries, String cluster, @Nullable Cluster layout, @Nullable TableName through) {
    this.queries = queries;
    if (through != null) {
      // Each node runs the right side for itself. A RIGHT JOIN that matches nothing returns that
      // row even from an empty shard, and reads none of the left table.
      ways.add(
          own -> "%s AS _left ALL RIGHT JOIN (%s) AS _right ON 0".formatted(through.sql(), own));
    }
    // A Distributed table reaches one replica of each shard, and is then only the second best.
    ways.add(
        layout != null && layout.hasReplicas() ? 0 : ways.size(),
        own -> "clusterAllReplicas(%s, view(%s))".formatted(SqlQuoting.string(cluster), own));
  }

  /**
   * A row from each node, the initiator's first; or an exception if any did not answer for itself.
   *
   * @param values aggregates or constants, none of them NULL
   * @param from what follows FROM
   */
  List<Row> ask(List<String> values, String from) throws SQLException {
    List<String> names = IntStream.range(0, values.size()).mapToObj(at -> "_value" + at).toList();
    String own =
        IntStream.range(0, values.size())
            .mapToObj(at -> values.get(at) + " AS " + names.get(at))
            .collect(Collectors.joining(", ", "SELECT ", " FROM " + from));
    List<String> columns = Stream.concat(names.stream(), Stream.of("_server", "_nodes")).toList();
    List<Row> nodes = new ArrayList<>(askShards(own, columns));
    String self = initiator();
    nodes.sort(Comparator.comparing(node -> !node.text(values.size()).equals(self)));
    if (!nodes.get(0).text(values.size()).equals(self)) {
      nodes.addAll(0, queries.rowsOfEveryNode(own, names.toArray(String[]::new)));
    }
    return nodes.stream().map(node -> new Row(node.values().subList(0, values.size()))).toList();
  }

  private List<Row> askShards(String own, List<String> columns) throws SQLException {
    int server = columns.indexOf("_server");
    String signed = "SELECT *, %s AS _server FROM (%s)".formatted(LedgerSql.SERVER, own);
    while (true) {
      try {
        String select =
            "SELECT %s, shardCount() AS _nodes FROM %s"
                .formatted(
                    String.join(", ", columns.subList(0, server + 1)), ways.get(0).apply(signed));
        List<Row> nodes = queries.rowsOfEveryNode(select, columns.toArray(String[]::new));
        long answered = nodes.stream().map(node -> node.text(server)).distinct().count();
        if (nodes.isEmpty() || answered != nodes.get(0).number(server + 1)) {
          throw new SQLException("not every node answered for itself");
        }
        return nodes;
      } catch (SQLException e) {
        if (ways.size() == 1) {
          throw e;
        }
        ways.remove(0);
      }
    }
  }

  private String initiator() throws SQLException {
    if (initiator == null) {
      initiator =
          queries.rowsOfEveryNode("SELECT " + LedgerSql.SERVER + " AS _server", "_server").stream()
              .map(row -> row.text(0))
              .findFirst()
              .orElse("");
    }
    return initiator;
  }
}
