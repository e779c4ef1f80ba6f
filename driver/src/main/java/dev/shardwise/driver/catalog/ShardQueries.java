package dev.shardwise.driver.catalog;

import dev.shardwise.rewriter.SqlQuoting;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Runs queries that reach the shards: whole or not at all, at low priority, within a budget. */
final class ShardQueries {
  static final int MOST_REPLICAS = 16;

  private final Lookups lookups;
  private final Duration limit;
  private LookupSettings settings;
  private BooleanSupplier urgent = () -> false;

  ShardQueries(Lookups lookups, ServerInfo server, Duration limit) {
    this.lookups = lookups;
    this.limit = limit;
    this.settings = server.settings();
  }

  /** When the next queries may take the connection of a statement that waits, if none is free. */
  void urgentWhen(BooleanSupplier test) {
    urgent = test;
  }

  LookupSettings settings() {
    return settings;
  }

  /** The named columns of a SELECT. */
  List<Row> rows(String select, String... columns) throws SQLException {
    return rows(select, Map.of(), columns);
  }

  /** The same with further settings, which are left out for a user who may not change any. */
  List<Row> rows(String select, Map<String, String> more, String... columns) throws SQLException {
    return rows(select, more, LookupSettings::obstacle, columns);
  }

  /** The same for a caller that makes sure by itself that every node has answered. */
  List<Row> rowsOfEveryNode(String select, String... columns) throws SQLException {
    return rowsOfEveryNode(select, Map.of(), columns);
  }

  List<Row> rowsOfEveryNode(String select, Map<String, String> more, String... columns)
      throws SQLException {
    return rows(select, more, LookupSettings::obstacleOnEveryNode, columns);
  }

  boolean canChooseReplica() {
    return settings.changeable() && settings.serverHas("load_balancing_first_offset");
  }

  /** The settings under which each shard is asked on its replica with that index, if it is up. */
  static Map<String, String> onReplica(int index) {
    return Map.of(
        "load_balancing", "first_or_random",
        "load_balancing_first_offset", Integer.toString(index),
        "prefer_localhost_replica", "0",
        "use_hedged_requests", "0",
        "max_replica_delay_for_distributed_queries", "0");
  }

  private List<Row> rows(
      String select,
      Map<String, String> more,
      Function<LookupSettings, Optional<String>> obstacles,
      String... columns)
      throws SQLException {
    Optional<String> obstacle = obstacles.apply(settings);
    if (obstacle.isPresent()) {
      throw new SQLException(
          "the setting %s could hide rows from it, and this user may not change settings"
              .formatted(obstacle.get()));
    }
    try {
      return lookups.check(
          urgent, limit, "(" + select + ")" + settings.forCheck(limit, more), columns);
    } catch (SQLException e) {
      boolean constrained =
          ErrorCodes.of(e) == ErrorCodes.SETTING_CONSTRAINT_VIOLATION
              || ErrorCodes.of(e) == ErrorCodes.READONLY;
      if (!constrained || !settings.changeable()) {
        throw e;
      }
      settings = settings.unchangeable();
      return rows(select, more, obstacles, columns);
    }
  }

  /** Cheap for the MergeTree family, which keeps the count. */
  long totalRows(TableName distributed) throws SQLException {
    return totalRows(distributed.sql());
  }

  /** The same for what may follow FROM. */
  long totalRows(String from) throws SQLException {
    return rows("SELECT count() AS _rows FROM " + from, "_rows").stream()
        .mapToLong(row -> row.number(0))
        .sum();
  }

  /** A table function that reads a table on every replica of every shard. */
  static String allReplicas(String cluster, TableName table) {
    return "clusterAllReplicas(%s, %s, %s)"
        .formatted(
            SqlQuoting.string(cluster),
            SqlQuoting.string(table.database()),
            SqlQuoting.string(table.table()));
  }
}
