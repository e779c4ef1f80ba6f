package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The rows that each node gave for each question. */
record Replies(Map<Node, Map<Question, List<Row>>> byNode) {
  Set<Node> nodes() {
    return byNode.keySet();
  }

  List<Row> of(Node node, Question question) {
    return byNode.getOrDefault(node, Map.of()).getOrDefault(question, List.of());
  }

  /** Those of all nodes. */
  Stream<Row> of(Question question) {
    return nodes().stream().flatMap(node -> of(node, question).stream());
  }

  /** Files a {@code _row} under the question whose number it has. */
  static void add(Map<Question, List<Row>> rows, List<Question> questions, String row) {
    List<String> values = Question.valuesOf(row);
    rows.computeIfAbsent(
            questions.get(Integer.parseInt(values.get(0))), unused -> new ArrayList<>())
        .add(new Row(values.subList(1, values.size())));
  }
}
