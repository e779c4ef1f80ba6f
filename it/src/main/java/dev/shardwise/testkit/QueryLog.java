package dev.shardwise.testkit;

import static dev.shardwise.testkit.Http.unhex;
import static java.util.stream.Collectors.joining;

import dev.shardwise.rewriter.text.Quoting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads what queries cost from the nodes' {@code system.query_log}. */
final class QueryLog {
  private static final Duration LOG_LIMIT = Duration.ofSeconds(30);
  private static final int IDS_A_QUERY = 2000;
  private static final String ENTRIES =
      """
      SELECT hex(initial_query_id), type, is_initial_query, hex(query),
        ProfileEvents['NetworkSendBytes'], memory_usage, read_rows
      FROM system.query_log WHERE initial_query_id IN (%s) ORDER BY event_time_microseconds
      """;

  private record Entry(
      int node, String type, boolean initial, String sql, long bytes, long memory, long rows) {
    boolean isStart() {
      return type.equals("QueryStart");
    }

    boolean isFinish() {
      return type.equals("QueryFinish");
    }

    boolean endsAStart() {
      return isFinish() || type.equals("ExceptionWhileProcessing");
    }
  }

  private final List<Node> nodes;
  private final Map<String, List<Entry>> entries = new HashMap<>();

  private QueryLog(List<Node> nodes) {
    this.nodes = nodes;
  }

  /** The costs, in the order of the ids. */
  static List<QueryCost> costs(List<Node> nodes, List<String> queryIds) {
    QueryLog log = new QueryLog(nodes.stream().filter(Node::isRunning).toList());
    Set<String> pending = new LinkedHashSet<>(queryIds);
    // A node may log the end of a query after the client has its last row.
    if (!Polling.await(LOG_LIMIT, () -> log.settle(pending))) {
      throw new ClusterException(
          "system.query_log does not show the end of the query %s. Read its result to the end, and leave log_queries on."
              .formatted(pending.iterator().next()));
    }
    return queryIds.stream().map(log::cost).toList();
  }

  /** Reads the log again, and takes away the ids whose entries are all there. */
  private boolean settle(Set<String> pending) {
    List<String> ids = List.copyOf(pending);
    entries.keySet().removeAll(pending);
    for (Node node : nodes) {
      node.execute("SYSTEM FLUSH LOGS");
      for (int from = 0; from < ids.size(); from += IDS_A_QUERY) {
        read(node, ids.subList(from, Math.min(ids.size(), from + IDS_A_QUERY)));
      }
    }
    pending.removeIf(this::hasEnded);
    return pending.isEmpty();
  }

  private void read(Node node, List<String> ids) {
    String list = ids.stream().map(Quoting::string).collect(joining(", "));
    for (List<String> row : node.query(ENTRIES.formatted(list))) {
      entries
          .computeIfAbsent(unhex(row.get(0)), id -> new ArrayList<>())
          .add(
              new Entry(
                  node.number(),
                  row.get(1),
                  row.get(2).equals("1"),
                  unhex(row.get(3)),
                  Long.parseLong(row.get(4)),
                  Long.parseLong(row.get(5)),
                  Long.parseLong(row.get(6))));
    }
  }

  private boolean hasEnded(String id) {
    List<Entry> all = entries.getOrDefault(id, List.of());
    return all.stream().anyMatch(entry -> entry.initial() && !entry.isStart())
        && all.stream().filter(Entry::isStart).count()
            <= all.stream().filter(Entry::endsAStart).count();
  }

  private QueryCost cost(String id) {
    List<Entry> ends =
        entries.getOrDefault(id, List.of()).stream().filter(entry -> !entry.isStart()).toList();
    Entry initial =
        ends.stream().filter(Entry::initial).reduce((first, last) -> last).orElseThrow();
    return new QueryCost(
        id,
        initial.sql(),
        ends.stream()
            .filter(entry -> !entry.initial() && entry.isFinish())
            .map(entry -> new QueryCost.Partial(entry.node(), entry.sql()))
            .toList(),
        ends.stream().mapToLong(Entry::bytes).sum(),
        ends.stream().mapToLong(Entry::memory).max().orElseThrow(),
        initial.rows());
  }
}
