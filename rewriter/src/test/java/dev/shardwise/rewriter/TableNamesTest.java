package dev.shardwise.rewriter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT a, b FROM d.t AS x, u JOIN `d`.`v` ON f(a, b), w ORDER BY a, b | d.t u `d`.`v` w
          SELECT 1 FROM (SELECT a, b FROM t GROUP BY a, b), u WHERE a IN d.s    | t u d.s
          SELECT 1 FROM t ARRAY JOIN a, n.b JOIN u USING (a, b)                 | t u
          SELECT extract(DAY FROM t.d), a IS DISTINCT FROM t.b, t.from FROM t   | t
          SELECT 1 FROM t UNION ALL SELECT a, b FROM d.v(n = 1)                 | t d.v
          SELECT 1 FROM d.limit, t AS window, u)                                | d.limit t u
          """)
  void findsWhereAQueryNamesItsTables(String sql, String names) {
    Tokens text = Tokens.of(sql);

    assertThat(text.tableNames().stream().map(text::text).collect(joining(" "))).isEqualTo(names);
  }

  @Test
  void readsTokensByIndexAndIsEmptyPastBothEnds() {
    Tokens text = Tokens.of("f('a''b', /* c */ [1, 2])");

    assertThat(text.arguments(1)).map(text::text).containsExactly("'a''b'", "[1, 2]");
    assertThat(text.value(2)).isEqualTo("a'b");
    assertThat(text.closer(1)).isEqualTo(text.size() - 1);
    assertThat(text.kind(-1)).isEqualTo(text.kind(text.size())).isEqualTo(TokenKind.END);
    assertThat(text.value(-1)).isEqualTo(text.value(text.size())).isEmpty();
  }

  @Test
  void anUnknownFunctionIsNotDeterministic() {
    assertThat(Rewriter.isDeterministic("cityHash64(id) % 4")).isTrue();
    assertThat(Rewriter.isDeterministic("cityHash64(rand())")).isFalse();
    assertThat(Rewriter.isDeterministic("mine(id)")).isFalse();
  }
}
