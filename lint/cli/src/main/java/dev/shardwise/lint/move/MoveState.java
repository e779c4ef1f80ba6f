package dev.shardwise.lint.move;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.lint.live.Rows;
import dev.shardwise.lint.schema.ShardingKey;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the nodes have now of a table that is to move.
 *
 * @param hasPlacementConstraint whether it has the one that {@code verify} suggests
 * @param partitions the ids of those that are still to be copied
 * @param views the materialized views that it feeds, by the name that they read
 */
record MoveState(
    Move move,
    EngineText distributed,
    EngineText local,
    boolean hasPlacementConstraint,
    boolean hasTtl,
    List<String> partitions,
    Map<TableName, List<TableName>> views) {

  /** Throws for a table that the script could not move safely. */
  static MoveState read(LiveCatalog catalog, Connection connection, Table table, Layout layout)
      throws SQLException {
    Engine.Distributed engine = (Engine.Distributed) table.engine();
    Table local =
        catalog
            .table(engine.local())
            .filter(found -> found.engine() instanceof Engine.Plain plain && plain.isMergeTree())
            .orElseThrow(
                () -> refusal(table, "this node has no MergeTree table " + engine.local()));
    Cluster cluster =
        catalog
            .cluster(engine.cluster())
            .orElseThrow(
                () ->
                    refusal(
                        table,
                        "its cluster is not known; it needs GRANT SELECT ON system.clusters"));
    Move move = new Move(table, local, cluster, layout);
    checkKey(catalog, connection, move);
    requireAtomic(connection, move);

    int nodes = cluster.shards().stream().mapToInt(shard -> shard.replicas().size()).sum();
    for (TableName name : List.of(table.name(), local.name())) {
      if (!definitions(connection, move, Move.beforeMove(name)).isEmpty()) {
        throw refusal(
            table,
            Move.beforeMove(name)
                + " is left from an earlier move. Finish that move, and then drop or rename it");
      }
    }
    List<List<String>> distributed = definitions(connection, move, table.name());
    List<List<String>> locals = definitions(connection, move, local.name());
    if (distributed.size() < nodes || locals.size() < nodes) {
      throw refusal(
          table, "first create it and " + local.name() + " on every node of " + engine.cluster());
    }
    if (locals.stream().map(row -> new EngineText(row.get(0)).keeperPath()).distinct().count()
        > 1) {
      throw refusal(
          table,
          "its Keeper path is spelled differently on each node, so no one statement can make its copy");
    }
    Set<TableName> both = Set.of(table.name(), local.name());
    Map<TableName, List<TableName>> views = new HashMap<>(Rows.viewsBySource(connection));
    boolean isFilledByView =
        views.values().stream()
            .flatMap(List::stream)
            .flatMap(view -> catalog.table(view).stream())
            .anyMatch(
                view ->
                    view.engine() instanceof Engine.Proxy proxy && both.contains(proxy.target()));
    views.keySet().retainAll(both);
    if (layout.isCopy() && (isFilledByView || !views.isEmpty())) {
      throw refusal(
          table, "a materialized view reads or fills it, and would then miss or repeat rows");
    }
    boolean resumes = definitions(connection, move, move.copy()).size() == nodes;
    String pending =
        (resumes ? move.differingPartitions() : move.partitions()) + " SETTINGS " + Move.READ_ALL;
    return new MoveState(
        move,
        new EngineText(distributed.get(0).get(0)),
        new EngineText(locals.get(0).get(0)),
        locals.stream().anyMatch(row -> row.get(1).equals("1")),
        locals.stream().anyMatch(row -> row.get(2).equals("1")),
        Rows.of(connection, pending).stream().map(row -> row.get(0)).sorted().toList(),
        views);
  }

  /** One row for each node that has the table. */
  private static List<List<String>> definitions(Connection connection, Move move, TableName name)
      throws SQLException {
    return Rows.of(
        connection,
        "SELECT engine_full, create_table_query LIKE '%%CONSTRAINT shardwise_placed %%', create_table_query LIKE '%% TTL %%' FROM clusterAllReplicas(%s, system.tables) WHERE database = %s AND name = %s"
            .formatted(
                move.clusterName(), Quoting.string(name.database()), Quoting.string(name.table())));
  }

  private static void checkKey(LiveCatalog catalog, Connection connection, Move move)
      throws SQLException {
    String key = move.layout().key();
    for (Table other : catalog.distributedOver(move.local().name())) {
      String otherKey = ((Engine.Distributed) other.engine()).shardingKey();
      if (!other.name().equals(move.table().name())
          && (key == null || (move.changesKey() && otherKey != null && !otherKey.equals(key)))) {
        throw refusal(
            move.table(),
            other.name()
                + " would still use "
                + move.local().name()
                + " in the old way. Replace or drop it first");
      }
    }
    if (key == null) {
      return;
    }
    if (!new ShardingKey(key).isRepeatable()) {
      throw refusal(
          move.table(),
          "under the key " + key + " no shard is the right one for a row. Give another with --key");
    }
    for (String column : new ShardingKey(key).columns()) {
      if (!move.table()
          .column(column)
          .map(Column::type)
          .equals(move.local().column(column).map(Column::type))) {
        throw refusal(
            move.table(),
            "its column " + column + " has another type than that of " + move.local().name());
      }
    }
    if (!move.changesKey()) {
      return;
    }
    if (new ShardingKey(key).partsVersionsOf(move.localEngine())) {
      throw refusal(
          move.table(),
          "the key %s would part rows that its engine merges. Make it of (%s)"
              .formatted(key, String.join(", ", move.localEngine().sortingKey())));
    }
    String type =
        Rows.of(
                connection,
                "DESCRIBE (SELECT %s FROM %s)".formatted(key, move.table().name().sql()))
            .get(0)
            .get(1);
    if (!type.matches("U?Int(8|16|32|64)")) {
      throw refusal(
          move.table(),
          "the key " + key + " is of type " + type + ", and the server needs an integer");
    }
  }

  private static void requireAtomic(Connection connection, Move move) throws SQLException {
    List<List<String>> others =
        Rows.of(
            connection,
            "SELECT name, engine FROM system.databases WHERE engine != 'Atomic' AND name IN (%s, %s)"
                .formatted(
                    Quoting.string(move.table().name().database()),
                    Quoting.string(move.local().name().database())));
    if (!others.isEmpty()) {
      throw refusal(
          move.table(),
          "the script needs an Atomic database, and %s is %s"
              .formatted(others.get(0).get(0), others.get(0).get(1)));
    }
  }

  private static InputException refusal(Table table, String cause) {
    return new InputException("no script for " + table.name() + ": " + cause);
  }
}
