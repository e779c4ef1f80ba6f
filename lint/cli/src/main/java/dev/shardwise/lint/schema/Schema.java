package dev.shardwise.lint.schema;

import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.TableSize;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What is known about a cluster so far, while its files are read one after another. */
final class Schema {
  final Timeline timeline = new Timeline();
  final History<TableName, Entry> tables = new History<>(timeline::now);
  final Map<String, Cluster> clusters = new HashMap<>();
  final Map<String, String> macros = new HashMap<>();
  final Map<String, String> settings = new HashMap<>();

  /** Each SQL function's lambda. */
  final History<String, String> functions = new History<>(timeline::now);

  /** The table that each materialized view of the DDL reads. */
  final Map<TableName, TableName> viewSources = new LinkedHashMap<>();

  final RowPolicies rowPolicies = new RowPolicies();

  /** Databases whose DDL reaches every node without ON CLUSTER. */
  final Set<String> replicatedDatabases = new HashSet<>();

  ServerVersion version = ServerVersion.TESTED;
  String database = "default";

  /** How a table came to be on the nodes that have it. */
  sealed interface Origin {}

  /**
   * By a statement.
   *
   * @param replicatedByShard whether each shard has its own Keeper path, and so its own rows
   */
  record Created(boolean onCluster, boolean replicatedByShard) implements Origin {}

  /** What a snapshot saw: the table's presence on each cluster, and its size. */
  record Observed(Map<String, Presence> presence, Optional<TableSize> size) implements Origin {}

  /**
   * A table, view or dictionary.
   *
   * @param aliases the expression of each ALIAS column, where it is known
   * @param access for a view, apart from {@link #rowPolicies}
   */
  record Entry(
      Engine engine,
      List<Column> columns,
      Map<String, String> aliases,
      ViewAccess access,
      Origin origin) {
    Entry withColumns(List<Column> newColumns, Map<String, String> newAliases) {
      return new Entry(engine, newColumns, newAliases, access, origin);
    }

    Entry withAccess(ViewAccess newAccess) {
      return new Entry(engine, columns, aliases, newAccess, origin);
    }
  }

  String expandMacros(String text) {
    String expanded = text;
    for (Map.Entry<String, String> macro : macros.entrySet()) {
      expanded = expanded.replace("{" + macro.getKey() + "}", macro.getValue());
    }
    return expanded;
  }
}
