package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A question whose answers change whenever a copy of a table does.
 *
 * @param expected what each node answered before the copies were compared
 */
public record Witness(TableName table, Question question, Map<Node, List<Row>> expected) {
  static Witness take(TableName table, Nodes nodes, Question question, ShardQueries queries)
      throws SQLException {
    return new Witness(
        table, question, answers(nodes.askWithInitiator(queries, List.of(question)), question));
  }

  /** Those of the witnesses that still hold. They are of one cluster, which is asked once. */
  public static Set<Witness> holding(
      List<Witness> all, Target target, NodeDirectory directory, ShardQueries queries)
      throws SQLException {
    List<TableName> listed =
        all.stream().flatMap(one -> Stream.ofNullable(one.listed())).distinct().toList();
    // One read of system.parts serves all its tables.
    Question parts =
        listed.isEmpty() ? null : PartSource.SYSTEM_PARTS.questions(listed, true).get(0);
    Function<Witness, Question> asked =
        one -> one.listed() == null || parts == null ? one.question() : parts;
    List<Question> questions = all.stream().map(asked).distinct().toList();
    Replies replies =
        directory.use(
            target,
            queries,
            nodes ->
                nodes.unreached() != null
                    ? new Replies(Map.of())
                    : nodes.askWithInitiator(queries, questions));
    return all.stream()
        .filter(one -> one.expected().equals(one.own(answers(replies, asked.apply(one)))))
        .collect(Collectors.toSet());
  }

  /** The table whose digest in {@code system.parts} it asks for, or null. */
  @Nullable TableName listed() {
    return question.source().equals(Source.PARTS) ? table : null;
  }

  private Map<Node, List<Row>> own(Map<Node, List<Row>> answers) {
    if (listed() != null) {
      answers.replaceAll(
          (node, rows) ->
              rows.stream()
                  .filter(row -> new TableName(row.text(0), row.text(1)).equals(table))
                  .toList());
    }
    return answers;
  }

  static Map<Node, List<Row>> answers(Replies replies, Question question) {
    return replies.nodes().stream()
        .collect(Collectors.toMap(node -> node, node -> replies.of(node, question)));
  }
}
