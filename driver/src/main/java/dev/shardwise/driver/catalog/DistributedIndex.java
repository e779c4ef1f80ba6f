package dev.shardwise.driver.catalog;

import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The Distributed tables of every database, by their local table.
 *
 * @param digest changes when any Distributed table does; empty when that cannot be told yet
 */
record DistributedIndex(String digest, Map<TableName, List<TableName>> byLocalTable) {

  /** Listing a database of any other engine, such as MySQL, contacts a server that may be down. */
  private static final Set<String> OWN_TABLES =
      Set.of("Atomic", "Ordinary", "Replicated", "Shared", "Memory", "Overlay");

  /** Engine clauses are read from the server's disk, so they are read only after a change. */
  static DistributedIndex read(
      @Nullable DistributedIndex previous, Lookups lookups, ServerInfo server) throws SQLException {
    String clause = server.settings().forLoad();
    List<String> databases =
        lookups
            .load("system.databases WHERE " + Row.among("engine", OWN_TABLES) + clause, "name")
            .stream()
            .map(row -> row.text(0))
            .toList();
    if (databases.isEmpty()) {
      return new DistributedIndex("", Map.of());
    }
    String from =
        "system.tables WHERE " + Row.among("database", databases) + " AND engine = 'Distributed'";
    List<Row> summaries =
        lookups.load(
            ("(SELECT sum(cityHash64(database, name, %s)) AS digest,"
                    + " countIf(metadata_modification_time >= now() - 1) AS recent FROM %s)%s")
                .formatted(Listing.stamp(server), from, clause),
            "digest",
            "recent");
    if (summaries.isEmpty()) {
      return new DistributedIndex("", Map.of());
    }
    Row summary = summaries.get(0);
    if (previous != null && previous.digest().equals(summary.text(0))) {
      return previous;
    }
    Map<TableName, List<TableName>> byLocalTable = new HashMap<>();
    for (Row row : lookups.load(from + clause, "database", "name", "engine_full")) {
      if (Engine.parse(row.text(2), row.text(0), UnaryOperator.identity())
          instanceof Engine.Distributed engine) {
        byLocalTable
            .computeIfAbsent(engine.local(), local -> new ArrayList<>())
            .add(new TableName(row.text(0), row.text(1)));
      }
    }
    return new DistributedIndex(summary.number(1) == 0 ? summary.text(0) : "", byLocalTable);
  }
}
