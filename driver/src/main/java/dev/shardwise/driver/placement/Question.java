package dev.shardwise.driver.placement;

import dev.shardwise.rewriter.text.Lexer;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A SELECT that each node runs over a table of its own. It calls no function whose value depends on
 * the node.
 *
 * @param values strings, or numbers that are not negative
 * @param where empty for all rows; so too {@code groupBy}
 */
record Question(List<String> values, Source source, String where, String groupBy) {
  /** Each node gives one row, and so shows that it has answered. */
  static final Question ROLL_CALL = new Question(List.of(), Source.ONE, "", "");

  /**
   * One column {@code _row}, which begins with the question's number, and reads from {@code from}.
   */
  String select(int number, String from, boolean byNode) {
    String row =
        Stream.concat(Stream.of(Integer.toString(number)), values.stream())
            .collect(Collectors.joining(", ", "toString(tuple(", ")) AS _row"));
    return "SELECT "
        + (byNode ? "_shard_num AS _node, " : "")
        + row
        + " FROM "
        + from
        + (where.isEmpty() ? "" : " WHERE " + where)
        + (groupBy.isEmpty() ? "" : " GROUP BY " + (byNode ? "_node, " : "") + groupBy);
  }

  /** The values of a {@code _row}. */
  static List<String> valuesOf(String row) {
    List<String> values = new ArrayList<>();
    Lexer scanner = new Lexer(row);
    while (scanner.next() != TokenKind.END) {
      if (!scanner.is("(") && !scanner.is(",") && !scanner.is(")")) {
        values.add(scanner.value());
      }
    }
    return values;
  }
}
