package dev.shardwise.rewriter.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Edits are made at these spans. */
class SpansTest {
  private Tokens tokens = Tokens.of("");

  @Test
  void eachPartOfFromHasItsSpan() {
    Select select =
        select(
            "SELECT 1 FROM a x FINAL GLOBAL ANY LEFT JOIN b ON (p = q), c"
                + " LEFT ARRAY JOIN r, s JOIN d USING (k) ARRAY JOIN u WHERE 1");
    List<Join.Head> heads = select.joins().stream().map(Join::head).toList();

    assertThat(text(select.clauses().fromSpan())).startsWith("a x").endsWith("ARRAY JOIN u");
    assertThat(select.sources())
        .map(source -> text(source.span()))
        .containsExactly("a x FINAL", "b", "c", "d");
    assertThat(heads)
        .map(head -> text(head.span()))
        .containsExactly("GLOBAL ANY LEFT JOIN", ",", "JOIN");
    assertThat(heads)
        .map(head -> text(head.condition()))
        .containsExactly("ON (p = q)", "none", "USING (k)");
    assertThat(heads).map(head -> tokens.symbol(head.end())).containsExactly(",", "LEFT", "ARRAY");
    assertThat(tokens.symbol(heads.get(0).locality())).isEqualTo("GLOBAL");
    assertThat(select.clauses().arrayJoinClauses())
        .map(join -> text(join.span()))
        .containsExactly("LEFT ARRAY JOIN r, s", "ARRAY JOIN u");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT a                           | LIMIT 1
          SELECT a, FROM t                   | GROUP BY a
          SELECT a FROM t JOIN u ON x        | WHERE b
          SELECT a FROM t ARRAY JOIN r       | WITH TOTALS
          SELECT a FROM t PREWHERE b         | ORDER BY a
          FROM t JOIN u USING k SELECT a, b  | HAVING c
          """)
  void aWhereGoesBetween(String before, String after) {
    Clauses clauses = select(before + " " + after).clauses();

    assertThat(text(new Span(0, clauses.wherePosition()))).isEqualTo(before);
    assertThat(tokens.symbol(clauses.selectKeyword())).isEqualTo("SELECT");
  }

  @Test
  void aCteSpansItsWholeItemAndPrewhereItsKeyword() {
    Clauses clauses =
        select("WITH 1 AS n, c (x) AS (SELECT 1), d AS (SELECT 2) SELECT n FROM c PREWHERE (x)")
            .clauses();

    assertThat(clauses.ctes())
        .map(cte -> text(cte.span()))
        .containsExactly("c (x) AS (SELECT 1)", "d AS (SELECT 2)");
    assertThat(text(clauses.prewhereSpan())).isEqualTo("PREWHERE (x)");
  }

  @Test
  void aBranchHasItsWithAndItsTailButNotItsBrackets() {
    String branches = "WITH 1 AS n SELECT n UNION ALL (SELECT 2) UNION ALL SELECT 3 LIMIT 1";
    Query query = query(branches + " FORMAT CSV");

    assertThat(text(query.span())).isEqualTo(branches);
    assertThat(query.selects())
        .map(select -> text(select.span()))
        .containsExactly("WITH 1 AS n SELECT n", "SELECT 2", "SELECT 3 LIMIT 1");
  }

  @Test
  void laterBranchesInheritFromTheFirstOfEachSetOperationAroundThem() {
    List<Select> selects = query("SELECT 1 UNION ALL (SELECT 2 EXCEPT SELECT 3)").selects();

    assertThat(selects.get(0).clauses().inherited()).isEmpty();
    assertThat(selects.get(2).clauses().inherited())
        .map(first -> text(first.span()))
        .containsExactly("SELECT 1", "SELECT 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (a) GLOBAL NOT IN ((t))  | GLOBAL NOT IN
          a + 1 IN (1, 2)          | IN
          a <> ALL (SELECT 1)      | <> ALL
          globalIn(a, t)           | globalIn
          """)
  void anInKnowsItsKeywords(String sql, String keywords) {
    tokens = Tokens.of(sql);
    Expr.In in = (Expr.In) Statement.parseExpression(tokens);

    assertThat(text(in.operator())).isEqualTo(keywords);
    assertThat(text(in.span())).isEqualTo(sql);
  }

  @Test
  void aSettingKnowsHowDeepItStands() {
    tokens =
        Tokens.of("SELECT (SELECT 1 SETTINGS a = 1) SETTINGS b = -2 FORMAT CSV SETTINGS c = 'x'");

    assertThat(Statement.parse(tokens).settings())
        .map(
            setting ->
                setting.name()
                    + "="
                    + text(setting.value())
                    + " at "
                    + Math.min(setting.depth(), 2))
        .containsExactly("a=1 at 2", "b=-2 at 1", "c='x' at 0");
  }

  private Query query(String sql) {
    tokens = Tokens.of(sql);
    return Statement.parse(tokens).parts().get(0).query();
  }

  private Select select(String sql) {
    return (Select) query(sql);
  }

  private String text(@Nullable Span span) {
    return span == null ? "none" : tokens.text(span);
  }
}
