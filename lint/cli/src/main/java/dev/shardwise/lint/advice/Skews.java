package dev.shardwise.lint.advice;

import dev.shardwise.lint.live.Rows;
import dev.shardwise.lint.live.TableCheck;
import dev.shardwise.lint.move.Layout;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.ShardFormula;
import dev.shardwise.rewriter.catalog.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Counts the rows that a key would give each shard. */
final class Skews {
  private final Catalog catalog;
  private final @Nullable Connection connection;
  private final Map<List<Object>, OptionalDouble> known = new HashMap<>();

  /** {@code connection} is null where there is no server to ask. */
  Skews(Catalog catalog, @Nullable Connection connection) {
    this.catalog = catalog;
    this.connection = connection;
  }

  /** The fullest shard's rows over its fair share. Empty for a copy, and where it is not known. */
  OptionalDouble of(Table table, Layout layout) {
    return known.computeIfAbsent(
        List.of(table.name(), layout), unused -> measure(table, layout.key()));
  }

  private OptionalDouble measure(Table table, @Nullable String key) {
    Cluster cluster = catalog.cluster(((Engine.Distributed) table.engine()).cluster()).orElse(null);
    if (connection == null || key == null || cluster == null) {
      return OptionalDouble.empty();
    }
    int shards = cluster.shards().size();
    List<Long> rows = new ArrayList<>(Collections.nCopies(shards, 0L));
    try {
      Rows.of(
              connection,
              "SELECT %s AS _shard, count() FROM %s GROUP BY _shard"
                  .formatted(
                      ShardFormula.shardOf(key, table, cluster, String.valueOf(shards)),
                      table.name().sql()))
          .forEach(row -> rows.set(Integer.parseInt(row.get(0)) - 1, Long.parseLong(row.get(1))));
    } catch (SQLException e) {
      throw new InputException(
          "the skew of %s under %s cannot be measured: %s"
              .formatted(table.name(), key, e.getMessage()),
          e);
    }
    return OptionalDouble.of(
        TableCheck.skew(rows, cluster.shards().stream().map(Cluster.Shard::weight).toList()));
  }
}
