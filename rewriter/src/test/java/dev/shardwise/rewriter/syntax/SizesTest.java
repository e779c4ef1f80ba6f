package dev.shardwise.rewriter.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.rewriter.text.Tokens;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SizesTest {
  private static final int MANY = 10_000;

  @ParameterizedTest
  @ValueSource(strings = {" OR a = 1", " AND a IN (SELECT 1)", " + 1", " || 'x'", "[1]"})
  void aRunOfOneOperatorIsOneNode(String link) {
    assertThat(expression("a" + link.repeat(MANY)).children()).hasSize(MANY + 1);
  }

  @Test
  void aRunOfBranchesIsOneSetOperation() {
    SetOperation union =
        (SetOperation) query("SELECT 0" + " UNION ALL SELECT a FROM t WHERE a = 1".repeat(MANY));

    assertThat(union.branches()).hasSize(MANY + 1);
    assertThat(union.steps()).hasSize(MANY);
  }

  @Test
  void joinsAndCtesHaveNoLimit() {
    Select select =
        (Select)
            query(
                "WITH 1 AS n"
                    + ", c AS (SELECT 1)".repeat(MANY)
                    + " SELECT 1 FROM t"
                    + " JOIN u ON a = b".repeat(MANY));

    assertThat(select.clauses().ctes()).hasSize(MANY);
    assertThat(select.joins()).hasSize(MANY);
  }

  @Test
  void aListOfLiteralsIsOneValueAndOneOfParametersIsFlat() {
    Expr.In literals = (Expr.In) expression("a IN (" + "1, ".repeat(100_000) + "1)");
    Expr.In parameters = (Expr.In) expression("a IN (" + "?, ".repeat(100_000) + "?)");

    assertThat(literals.right()).isInstanceOf(Expr.Value.class);
    assertThat(parameters.right().children()).hasSize(100_001);
  }

  static Stream<Arguments> nestings() {
    return Stream.of(
        Arguments.of("(", ")"),
        Arguments.of("(a OR b AND ", ")"),
        Arguments.of("f(", " + 1)"),
        Arguments.of("NOT ", ""),
        Arguments.of("x -> ", ""),
        Arguments.of("a BETWEEN ", " AND b"),
        Arguments.of("CASE WHEN ", " THEN 1 END"),
        Arguments.of("a IN (SELECT ", ")"),
        Arguments.of("(SELECT 1 FROM ", ")"));
  }

  @ParameterizedTest
  @MethodSource("nestings")
  void nestingIsReadUpToALimitAndThenRefused(String opening, String closing) {
    String deep = opening.repeat(120) + "a" + closing.repeat(120);
    String tooDeep = opening.repeat(MANY) + "a" + closing.repeat(MANY);

    assertThat(query("SELECT " + deep).span().length()).isEqualTo(Tokens.of(deep).size() + 1);
    assertThatThrownBy(() -> query("SELECT " + tooDeep))
        .isInstanceOf(Unreadable.class)
        .hasMessage("it nests deeper than 256 levels");
  }

  @ParameterizedTest
  @ValueSource(strings = {" + 1 - 1", " = 1 IS NULL", "[1]::Int8"})
  void aChainOfUnlikeOperatorsIsReadUpToALimitAndThenRefused(String links) {
    assertThat(height(expression("a" + links.repeat(499)))).isEqualTo(999);
    assertThatThrownBy(() -> query("SELECT 1 FROM (SELECT a" + links.repeat(MANY) + ")"))
        .isInstanceOf(Unreadable.class)
        .hasMessage("its operators nest deeper than 1000 levels");
  }

  private static int height(Expr expr) {
    return expr.children().isEmpty() ? 1 : 1 + height(expr.children().get(0));
  }

  private static Expr expression(String sql) {
    return Statement.parseExpression(Tokens.of(sql));
  }

  private static Query query(String sql) {
    return Statement.parse(Tokens.of(sql)).parts().get(0).query();
  }
}
