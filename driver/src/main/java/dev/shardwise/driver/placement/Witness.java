package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.ShardQueries;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A question whose answers change whenever a copy of a table does.
 *
 * @param expected what each node answered before the copies were compared
 */
public record Witness(Question question, Map<Node, List<Row>> expected) {
  static Witness take(Nodes nodes, Question question, ShardQueries queries) throws SQLException {
    return new Witness(
        question, answers(nodes.askWithInitiator(queries, List.of(question)), question));
  }

  /** Those of the witnesses that still hold. They are of one cluster, which is asked once. */
  public static Set<Witness> holding(
      List<Witness> all, Target target, NodeDirectory directory, ShardQueries queries)
      throws SQLException {
    List<Question> questions = all.stream().map(Witness::question).distinct().toList();
    Replies replies =
        directory.use(
            target,
            queries,
            nodes ->
                nodes.unreached() != null
                    ? new Replies(Map.of())
                    : nodes.askWithInitiator(queries, questions));
    return all.stream()
        .filter(one -> one.expected().equals(answers(replies, one.question())))
        .collect(Collectors.toSet());
  }

  static Map<Node, List<Row>> answers(Replies replies, Question question) {
    return replies.nodes().stream()
        .collect(Collectors.toMap(node -> node, node -> replies.of(node, question)));
  }
}
