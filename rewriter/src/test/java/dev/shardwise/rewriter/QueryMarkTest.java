package dev.shardwise.rewriter;

import static dev.shardwise.rewriter.QueryMark.fingerprint;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.text.Hints;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryMarkTest {
  private static final String PREPARED = "SELECT a FROM t WHERE b = ? AND c IN (?) LIMIT ?";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7",
        "-7.5",
        "'it''s'",
        "NULL",
        "true",
        "[]",
        "[[1, 2], [3]]",
        "(1, 'a')",
        "toDateTime64('2026-01-01 00:00:00', 3, 'UTC')",
        "{name:UInt8}"
      })
  void aValueInPlaceOfEachParameterKeepsTheFingerprint(String value) {
    assertThat(fingerprint(PREPARED.replace("?", value))).isEqualTo(fingerprint(PREPARED));
  }

  @Test
  void soDoLongerListsCommentsSpacingAndLetterCase() {
    assertThat(fingerprint("/* x */ select a\r\nfrom t where b=1 and c in (1, 2, 3) limit 5;"))
        .isEqualTo(fingerprint(PREPARED));
  }

  @Test
  void anotherNameOperatorOrFunctionChangesIt() {
    assertThat(
            Stream.of(
                    PREPARED,
                    PREPARED.replace("FROM t", "FROM u"),
                    PREPARED.replace("b =", "b <"),
                    PREPARED.replace("c IN", "c NOT IN"),
                    PREPARED.replace("b = ?", "b = a"),
                    PREPARED.replace("SELECT a", "SELECT sum(a)"),
                    PREPARED.replace("SELECT a", "SELECT avg(a)"))
                .map(QueryMark::fingerprint))
        .doesNotHaveDuplicates();
  }

  @Test
  void theMarkIsFoundAgainAndIsNoHint() {
    String mark = QueryMark.of(PREPARED);
    Matcher found = Pattern.compile(QueryMark.PATTERN).matcher(mark + "SELECT 1");

    assertThat(found.find()).isTrue();
    assertThat(found.group(1)).isEqualTo(fingerprint(PREPARED));
    assertThat(Hints.in(mark, 0, mark.strip().length())).isNull();
  }

  @Test
  void aPlansOwnAliasShowsARewriteButATableOfThatNameDoesNot() {
    assertThat(QueryMark.showsRewrite("SELECT 1 FROM (SELECT 1) AS `shardwise_0`")).isTrue();
    assertThat(QueryMark.showsRewrite("SELECT 1 FROM ops.shardwise_checks AS c")).isFalse();
  }
}
