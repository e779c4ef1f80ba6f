package dev.shardwise.testkit;

import static dev.shardwise.testkit.Http.unhex;

import dev.shardwise.rewriter.text.Quoting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The tables of all a cluster's nodes at one moment, and where each one's rows are. */
final class ClusterSchema {
  private final Map<String, TableDefinition> tables = new LinkedHashMap<>();
  private final Map<String, Node> homes = new HashMap<>();
  private final Map<String, String> macros = new HashMap<>();
  private final Map<String, String> clusterOfLocalTable = new HashMap<>();

  /** A node to ask for a table's rows, and what to write after FROM. */
  record Source(Node node, String from) {}

  ClusterSchema(List<Node> nodes, ClusterSpec spec) {
    // A local table need not exist on the initiator.
    for (Node node : nodes.stream().filter(Node::isRunning).toList()) {
      for (TableDefinition table : TableDefinition.allOn(node)) {
        tables.putIfAbsent(table.qualifiedName(), table);
        homes.putIfAbsent(table.qualifiedName(), node);
      }
    }
    for (List<String> row :
        nodes.get(0).query("SELECT macro, hex(substitution) FROM system.macros")) {
      macros.put("{" + row.get(0) + "}", unhex(row.get(1)));
    }
    // Of two clusters over one local table, the wider has more of its rows.
    Comparator<TableDefinition> byShards =
        Comparator.comparing(
            table -> spec.clusters().getOrDefault(clusterOf(table), List.of()).size());
    tables.values().stream()
        .filter(table -> table.is("Distributed"))
        .sorted(byShards.reversed())
        .forEach(
            table -> clusterOfLocalTable.putIfAbsent(table.target().table(), clusterOf(table)));
  }

  /** The tables that are mentioned, and those that they mention in turn. */
  List<TableDefinition> readThrough(Mentions mentions) {
    List<TableDefinition> found = new ArrayList<>();
    List<TableDefinition> others = new ArrayList<>(tables.values());
    List<TableDefinition> named;
    do {
      named = others.stream().filter(table -> mentions.include(table.name())).toList();
      named.forEach(table -> table.addReferences(mentions));
      found.addAll(named);
      others.removeAll(named);
    } while (!named.isEmpty());
    return found;
  }

  /**
   * Whether it is a Distributed table whose rows are not those of its local table's copy: that
   * table is a view, say, or is gathered through another cluster.
   */
  boolean needsRowsOfItsOwn(TableDefinition table) {
    if (!table.is("Distributed")) {
      return false;
    }
    TableDefinition local = tables.get(table.target().table());
    return local == null
        || !local.storesRows()
        || !clusterOf(table).equals(clusterOfLocalTable.get(local.qualifiedName()));
  }

  /** A table behind a Distributed one has the rows of every shard; any other, those of one node. */
  Source sourceOf(TableDefinition table) {
    Node home = homes.get(table.qualifiedName());
    String cluster = clusterOfLocalTable.get(table.qualifiedName());
    return new Source(
        Objects.requireNonNull(home),
        cluster == null || table.is("Distributed")
            ? table.qualifiedName()
            : "cluster(%s, %s, %s)"
                .formatted(
                    Quoting.string(cluster),
                    Quoting.string(table.database()),
                    Quoting.string(table.name())));
  }

  private String clusterOf(TableDefinition distributed) {
    String cluster = distributed.target().cluster();
    for (Map.Entry<String, String> macro : macros.entrySet()) {
      cluster = cluster.replace(macro.getKey(), macro.getValue());
    }
    return cluster;
  }
}
