package dev.shardwise.driver.schema;

import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Distributed tables of every database, by their local table.
 *
 * @param mark changes when any of them does
 * @param settled false when one was changed so lately that a further change could have the same
 *     mark
 */
public record DistributedIndex(
    Subject subject, long mark, boolean settled, Map<TableName, List<TableName>> byLocalTable) {

  /** Listing a database of any other engine, such as MySQL, contacts a server that may be down. */
  private static final Set<String> OWN_TABLES =
      Set.of("Atomic", "Ordinary", "Replicated", "Shared", "Memory", "Overlay");

  static final String DATABASES = "system.databases WHERE " + Row.among("engine", OWN_TABLES);

  static String tablesOf(List<String> databases) {
    return "system.tables WHERE %s AND engine = 'Distributed'"
        .formatted(databases.isEmpty() ? "0" : Row.among("database", databases));
  }

  public List<TableName> over(TableName local) {
    // With no database in the engine clause, each replica reads its own default database.
    return Stream.of(local, new TableName("", local.table()))
        .flatMap(name -> byLocalTable.getOrDefault(name, List.of()).stream())
        .toList();
  }

  /** Engine clauses are read from the server's disk, so they are read only after a change. */
  static DistributedIndex read(
      @Nullable DistributedIndex previous, Lookups lookups, ServerInfo server) throws SQLException {
    String clause = server.settings().forLoad();
    List<Row> databases = lookups.load(DATABASES + clause, "name", Marks.OF_NAME);
    List<String> names = databases.stream().map(row -> row.text(0)).toList();
    String from = tablesOf(names);
    List<Row> summary =
        lookups.load(
            "(SELECT sum(%s) AS mark, countIf(metadata_modification_time >= now() - 1) AS recent FROM %s)%s"
                .formatted(Marks.ofListed(server), from, clause),
            "mark",
            "recent");
    long mark = Marks.sum(databases, 1) + Marks.sum(summary, 0);
    if (previous != null && previous.settled() && previous.mark() == mark) {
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
    return new DistributedIndex(
        new Subject.DistributedTables(names), mark, Marks.sum(summary, 1) == 0, byLocalTable);
  }
}
