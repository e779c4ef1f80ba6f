package dev.shardwise.it.differential;

import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells from a query's tokens, and without the planner's help, whether it has work for it. */
final class Joins {
  private static final Pattern IN_FUNCTION = Pattern.compile("(?i)(global)?(not)?(null)?in");
  private static final List<String> AFTER_FROM =
      List.of(
          "SELECT PREWHERE WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT SETTINGS WITH )"
              .split(" "));

  private Joins() {}

  /** Whether it has an EXISTS, or any spelling of a JOIN, or of an IN of more than literals. */
  static boolean anyIn(String sql) {
    Tokens text = Tokens.of(sql);
    return IntStream.range(0, text.size())
        .anyMatch(
            at ->
                text.is(at, "JOIN")
                    || text.is(at, "EXISTS")
                    || isIn(text, at)
                    || (text.is(at, "FROM") && hasComma(text, at)));
  }

  private static boolean isIn(Tokens text, int at) {
    if (text.is(at, "ANY") || text.is(at, "ALL")) {
      return text.is(at + 1, "(")
          && Stream.of("=", "==", "!=", "<>").anyMatch(sign -> text.is(at - 1, sign));
    }
    return text.kind(at) == TokenKind.WORD
        && IN_FUNCTION.matcher(text.value(at)).matches()
        && text.kind(at + 1) != TokenKind.LITERAL_LIST;
  }

  private static boolean hasComma(Tokens text, int from) {
    return IntStream.iterate(
            from,
            at -> at < text.size() && AFTER_FROM.stream().noneMatch(word -> text.is(at, word)),
            at -> text.closer(at) + 1)
        .anyMatch(at -> text.is(at, ","));
  }
}
