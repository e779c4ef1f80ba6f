package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.ShardQueries;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a cluster, and the routes that reach them.
 *
 * @param all for a direct route, in the order of its {@code _shard_num}
 * @param unreached why some replicas cannot be asked, or null. Whichever answers then stands for
 *     its shard.
 * @param readable those of {@link Source#PARTS} and {@link Source#REPLICAS} that the user may read
 *     on them
 */
record Nodes(
    Target target,
    List<Route> routes,
    List<Node> all,
    String initiator,
    @Nullable String unreached,
    Set<Source> readable) {

  /** Other nodes have answered than were found. */
  static final class Changed extends SQLException {
    private static final long serialVersionUID = 1L;

    Changed() {
      super("not every node answered for itself");
    }
  }

  int shards() {
    return all.stream().mapToInt(Node::shard).max().orElse(0);
  }

  boolean hasReplicas() {
    return all.size() > shards();
  }

  Route.@Nullable Direct direct() {
    return routes.get(0) instanceof Route.Direct direct ? direct : null;
  }

  /** The same nodes, through another of their tables. */
  Nodes of(Target other) {
    return new Nodes(other, routes, all, initiator, unreached, readable);
  }

  /** What follows FROM to read the rows of every replica of a table; null if nothing does. */
  @Nullable String everyRowOf(ProofSubject subject) {
    Route.Direct direct = direct();
    return !hasReplicas()
        ? subject.table().sql()
        : direct == null ? null : direct.reading(target, Source.of(subject.local()));
  }

  /** One query for each route, however many the questions are. */
  Replies ask(ShardQueries queries, List<Question> questions, Map<String, String> settings)
      throws SQLException {
    Route.Direct direct = direct();
    // A direct route fails if a node does, unless the user's settings pass over it.
    boolean callsRoll = direct == null || queries.settings().obstacle().isPresent();
    List<Question> asked =
        Stream.concat(questions.stream(), Stream.of(Question.ROLL_CALL).filter(unused -> callsRoll))
            .distinct()
            .toList();
    Map<Node, Map<Question, List<Row>>> replies = new HashMap<>();
    if (direct == null) {
      String select = union(asked, question -> question.source().sql(), false);
      each(queries, select, "_row", List.of("_row"), settings)
          .forEach(
              (node, rows) ->
                  rows.forEach(
                      row ->
                          Replies.add(
                              replies.computeIfAbsent(node, unused -> new HashMap<>()),
                              asked,
                              row.text(0))));
      return new Replies(replies);
    }
    all.forEach(node -> replies.put(node, new HashMap<>()));
    String select = union(asked, question -> direct.reading(target, question.source()), true);
    for (Row row : queries.fromEveryNode("(" + select + ")", settings, "_node", "_row")) {
      if (row.number(0) < 1 || row.number(0) > all.size()) {
        throw new Changed();
      }
      Replies.add(
          Objects.requireNonNull(replies.get(all.get((int) row.number(0) - 1))),
          asked,
          row.text(1));
    }
    if (callsRoll
        && !replies.values().stream().allMatch(rows -> rows.containsKey(Question.ROLL_CALL))) {
      throw new Changed();
    }
    return new Replies(replies);
  }

  /** The same with the initiator, which need not be one of the nodes. It then has shard 0. */
  Replies askWithInitiator(ShardQueries queries, List<Question> questions) throws SQLException {
    Map<Node, Map<Question, List<Row>>> replies =
        new HashMap<>(
            ask(
                    queries,
                    questions,
                    questions.stream().allMatch(one -> one.source().equals(Source.PARTS))
                        ? queries.settings().quickest()
                        : Map.of())
                .byNode());
    if (replies.keySet().stream().noneMatch(this::isInitiator)) {
      Map<Question, List<Row>> own = new HashMap<>();
      for (Row row :
          queries.fromEveryNode(
              "(" + union(questions, question -> question.source().sql(), false) + ")",
              Map.of(),
              "_row")) {
        Replies.add(own, questions, row.text(0));
      }
      replies.put(new Node(initiator, 0), own);
    }
    return new Replies(replies);
  }

  /** For the replies of {@link #askWithInitiator}. */
  Node initiatorIn(Replies replies) {
    return replies.nodes().stream().filter(this::isInitiator).findFirst().orElseThrow();
  }

  boolean isInitiator(Node node) {
    return node.server().equals(initiator);
  }

  /**
   * Has each node compute columns over the rows of a SELECT, which gives at least one. Unlike a
   * {@link Question}, the columns may call functions whose value depends on the node.
   */
  Map<Node, List<Row>> each(
      ShardQueries queries,
      String select,
      String stringColumn,
      List<String> columns,
      Map<String, String> settings)
      throws SQLException {
    Map<Node, List<Row>> rows = new HashMap<>();
    for (Route route : routes) {
      each(route, queries, route.running(target, select, stringColumn), columns, settings)
          .forEach(rows::putIfAbsent);
    }
    if (unreached == null && !rows.keySet().equals(Set.copyOf(all))) {
      throw new Changed();
    }
    return rows;
  }

  /** The same for the nodes that one route reaches, in the order of their numbers. */
  static Map<Node, List<Row>> each(
      Route route,
      ShardQueries queries,
      String from,
      List<String> columns,
      Map<String, String> settings)
      throws SQLException {
    Map<String, String> more = new HashMap<>(route.settings());
    more.putAll(settings);
    String number = route instanceof Route.Direct ? "_shard_num" : route.shard();
    String[] all =
        Stream.concat(
                Stream.of(route.server(), route.shard(), number, "shardCount()"), columns.stream())
            .toArray(String[]::new);
    List<Row> rows = new ArrayList<>(queries.fromEveryNode(from, more, all));
    rows.sort(Comparator.comparingLong(row -> row.number(2)));
    Map<Node, List<Row>> byNode = new LinkedHashMap<>();
    for (Row row : rows) {
      byNode
          .computeIfAbsent(
              new Node(row.text(0), Math.toIntExact(row.number(1))), unused -> new ArrayList<>())
          .add(new Row(row.values().subList(4, all.length)));
    }
    if (rows.isEmpty() || rows.get(0).number(3) != byNode.size()) {
      throw new Changed();
    }
    return byNode;
  }

  private static String union(
      List<Question> questions, Function<Question, String> from, boolean byNode) {
    return IntStream.range(0, questions.size())
        .mapToObj(at -> questions.get(at).select(at, from.apply(questions.get(at)), byNode))
        .collect(Collectors.joining(" UNION ALL "));
  }
}
