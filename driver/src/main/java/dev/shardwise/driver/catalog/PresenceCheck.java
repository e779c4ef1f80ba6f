package dev.shardwise.driver.catalog;

import dev.shardwise.rewriter.SqlQuoting;
import dev.shardwise.rewriter.SqlText;
import dev.shardwise.rewriter.TokenType;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks each node of a cluster whether it has a table, and whether that holds the same rows. Counts
 * tell neither: copies are merged at different times, and the parts of a table can be equally
 * large.
 *
 * @param layout null when the user may not read it
 * @param through a Distributed table over the cluster, if the statement reads one
 */
record PresenceCheck(
    Table table, String cluster, @Nullable Cluster layout, @Nullable TableName through) {
  private static final Logger LOG = LoggerFactory.getLogger(PresenceCheck.class);

  /** These hold no rows of their own to compare, but read those of tables on their node. */
  private static final Set<String> READABLE =
      Set.of("Join", "Merge", "Buffer", "MaterializedView", "Alias");

  private static final Pattern HASHED_AS_TEXT =
      Pattern.compile("Nullable|Map|JSON|Object|Dynamic|Variant|AggregateFunction");

  /** The table on one node. */
  private record Copy(boolean exists, String engine, String clause, String uuid, long rows) {}

  Presence verdict(ShardQueries queries, ServerInfo server, long maxRows) {
    EveryNode nodes = new EveryNode(queries, cluster, layout, through);
    try {
      List<Copy> copies = copies(nodes, server);
      if (!copies.stream().allMatch(Copy::exists)) {
        return Presence.SOME_NODES;
      }
      if (areReplicas(copies, nodes)) {
        return Presence.EVERY_NODE;
      }
      String engine = copies.get(0).engine();
      Engine.Plain plain = new Engine.Plain(engine, List.of());
      if (!plain.storesRows() && !READABLE.contains(engine)) {
        // A Set cannot be read. A dictionary counts no rows until it is loaded.
        return engine.equals("Set")
            ? judge(copies.stream().map(Copy::rows).toList(), rows -> rows == 0)
            : Presence.EVERY_NODE;
      }
      return copies.stream().anyMatch(copy -> copy.rows() > maxRows)
          ? Presence.UNKNOWN
          : judge(digests(nodes, queries, plain.mergesRows()), digest -> digest.number(0) == 1);
    } catch (SQLException e) {
      LOG.debug("Could not ask the nodes of {} for {}", cluster, table.name(), e);
      return Presence.UNKNOWN;
    }
  }

  private List<Copy> copies(EveryNode nodes, ServerInfo server) throws SQLException {
    // The row of system.one keeps the result from being empty, whatever the settings.
    String from =
        ("(SELECT 1 AS _found, engine AS _engine, engine_full AS _clause, toString(uuid) AS _uuid,"
                + " %s AS _rows FROM system.tables WHERE database = %s AND name = %s"
                + " UNION ALL SELECT 0, '', '', '', -1 FROM system.one)")
            .formatted(
                Listing.rowCount(server),
                SqlQuoting.string(table.name().database()),
                SqlQuoting.string(table.name().table()));
    List<String> values =
        List.of("max(_found)", "max(_engine)", "max(_clause)", "max(_uuid)", "max(_rows)");
    return nodes.ask(values, from).stream()
        .map(
            row ->
                new Copy(row.number(0) == 1, row.text(1), row.text(2), row.text(3), row.number(4)))
        .toList();
  }

  /** Tables with one Keeper path are one table, however far any of them lags. */
  private static boolean areReplicas(List<Copy> copies, EveryNode nodes) {
    Set<String> paths = copies.stream().map(PresenceCheck::keeperPath).collect(Collectors.toSet());
    String path = paths.iterator().next();
    if (paths.size() > 1 || path.isEmpty()) {
      return false;
    }
    List<String> macros = new ArrayList<>();
    ServerInfo.expand(
        path,
        macro -> {
          macros.add("getMacro(" + SqlQuoting.string(macro) + ")");
          return null;
        });
    try {
      return macros.isEmpty() || nodes.ask(macros, "system.one").stream().distinct().count() == 1;
    } catch (SQLException e) {
      LOG.debug("Could not expand the macros of a Keeper path", e);
      return false;
    }
  }

  /** With the macros left in that the node's configuration defines; empty if there is none. */
  private static String keeperPath(Copy copy) {
    SqlText clause = SqlText.of(copy.clause());
    if (!new Engine.Plain(copy.engine(), List.of()).replicated()
        || clause.kind(2) != TokenType.STRING) {
      return "";
    }
    return clause.value(2).replace("{uuid}", copy.uuid()).replaceAll("\\{(database|table)}", "*");
  }

  /** For each copy, one more than its rows, and their hash: after all merges, and in any order. */
  private List<Row> digests(EveryNode nodes, ShardQueries queries, boolean merges)
      throws SQLException {
    Set<String> stamped = timeStamps(queries);
    String hashed =
        table.columns().stream()
            .filter(
                column ->
                    column.kind() == Column.Kind.ORDINARY
                        || column.kind() == Column.Kind.MATERIALIZED)
            .filter(column -> !stamped.contains(column.name()))
            .map(column -> ", " + hashable(column))
            .collect(Collectors.joining());
    String from =
        "(SELECT cityHash64(0%s) AS _hash FROM %s%s UNION ALL SELECT toUInt64(0) FROM system.one)"
            .formatted(hashed, table.name().sql(), merges ? " FINAL" : "");
    return nodes.ask(List.of("count()", "sum(_hash)"), from);
  }

  /** Each node fills these for itself when a copy is loaded. */
  private Set<String> timeStamps(ShardQueries queries) throws SQLException {
    String select =
        ("SELECT name FROM system.columns WHERE database = %s AND table = %s"
                + " AND match(default_expression, '(now|now64|today)[(]')")
            .formatted(
                SqlQuoting.string(table.name().database()),
                SqlQuoting.string(table.name().table()));
    return queries.rowsOfEveryNode(select, "name").stream()
        .map(row -> row.text(0))
        .collect(Collectors.toSet());
  }

  private static String hashable(Column column) {
    String name = SqlQuoting.name(column.name());
    String value =
        column.type().startsWith("AggregateFunction") ? "finalizeAggregation(" + name + ")" : name;
    return HASHED_AS_TEXT.matcher(column.type()).find() ? "toString(tuple(" + value + "))" : value;
  }

  /** The first is the initiator's. A node whose table is empty is as good as one without it. */
  private static <T> Presence judge(List<T> contents, Predicate<T> isEmpty) {
    List<T> others = contents.stream().filter(one -> !one.equals(contents.get(0))).toList();
    if (others.isEmpty()) {
      return Presence.EVERY_NODE;
    }
    return others.stream().allMatch(isEmpty) ? Presence.SOME_NODES : Presence.DIFFERENT_ROWS;
  }
}
