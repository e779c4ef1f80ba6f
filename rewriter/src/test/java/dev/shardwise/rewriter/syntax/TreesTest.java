package dev.shardwise.rewriter.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.shardwise.rewriter.text.Tokens;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each record of the files in {@code syntax} is a line of SQL, and a line of what is read in it.
 */
class TreesTest {
  static Stream<Arguments> expressions() throws IOException {
    return records("expressions.txt");
  }

  static Stream<Arguments> queries() throws IOException {
    return records("queries.txt");
  }

  static Stream<Arguments> refusals() throws IOException {
    return records("refusals.txt");
  }

  @ParameterizedTest
  @MethodSource("expressions")
  void anExpressionIsReadAsClickHouseReadsIt(String sql, String tree) {
    assertThat(expression(sql)).isEqualTo(tree);
  }

  @ParameterizedTest
  @MethodSource("expressions")
  void theSpanOfAnOperatorHoldsItsOperandsAndNothingElse(String sql) {
    Tokens tokens = Tokens.of(sql);
    Statement.parseExpression(tokens)
        .walk(
            part -> {
              assertThat(part.children()).allMatch(child -> part.span().contains(child.span()));
              if (standsAlone(part)) {
                assertThat(expression(tokens.text(part.span())))
                    .isEqualTo(new TreeText(tokens).of(part));
              }
            });
  }

  @ParameterizedTest
  @MethodSource("queries")
  void aQueryIsReadAsClickHouseReadsIt(String sql, String tree) {
    Tokens tokens = Tokens.of(sql);

    assertThat(Statement.parse(tokens).parts()).map(new TreeText(tokens)::of).containsExactly(tree);
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void aRefusalSaysWhatIsWrongAndWhere(String sql, String refusal) {
    Tokens tokens = Tokens.of(sql);
    Unreadable e = catchThrowableOfType(Unreadable.class, () -> Statement.parse(tokens));

    assertThat(e).isNotNull();
    assertThat(e.getMessage() + " at <" + sql.substring(tokens.start(e.token())) + ">")
        .isEqualTo(refusal);
  }

  /** What an OTHER or a keyword means may depend on the text around it. */
  private static boolean standsAlone(Expr part) {
    return !(part instanceof Expr.Value
            || part instanceof Expr.Aliased
            || part instanceof Expr.Lambda
            || part instanceof Expr.Star
            || part instanceof Expr.Subquery)
        && !part.has(
            inner ->
                inner instanceof Expr.Operation operation
                    && operation.operator() == Operator.OTHER);
  }

  private static String expression(String sql) {
    Tokens tokens = Tokens.of(sql);
    return new TreeText(tokens).of(Statement.parseExpression(tokens));
  }

  private static Stream<Arguments> records(String file) throws IOException {
    try (InputStream in = TreesTest.class.getResourceAsStream("/syntax/" + file)) {
      List<String> lines =
          new String(in.readAllBytes(), UTF_8)
              .lines()
              .filter(line -> !line.isBlank() && !line.startsWith("#"))
              .toList();
      return IntStream.iterate(0, at -> at < lines.size(), at -> at + 2)
          .mapToObj(at -> Arguments.of(lines.get(at), lines.get(at + 1).strip()));
    }
  }
}
