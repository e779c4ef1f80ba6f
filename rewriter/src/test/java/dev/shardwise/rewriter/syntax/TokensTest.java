package dev.shardwise.rewriter.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokensTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "'a\\' JOIN b'",
        "'it''s'",
        "$$a ' JOIN$$",
        "$tag$ $$ $tag$",
        "'-- /* ?'",
        "'\\\\'"
      })
  void aStringIsOneTokenWhateverItHolds(String string) {
    assertThat(kinds(string + " x")).containsExactly(TokenKind.STRING, TokenKind.WORD);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/* a /* nested */ JOIN */",
        "-- it's\n",
        "-- a\r\n",
        "# JOIN\n",
        "#! JOIN\n",
        "\uFEFF"
      })
  void aCommentOrByteOrderMarkIsNoToken(String comment) {
    assertThat(kinds(comment + "x")).containsExactly(TokenKind.WORD);
  }

  @Test
  void aQuotedNameKeepsItsDots() {
    Tokens tokens = Tokens.of("`a.b`.\"c\"\"d\"");

    assertThat(List.of(tokens.value(0), tokens.value(2))).containsExactly("a.b", "c\"d");
  }

  @Test
  void bothKindsOfParameterAreTokens() {
    assertThat(kinds("? {ids:Array(UInt8)}"))
        .containsExactly(TokenKind.QUESTION_MARK, TokenKind.SERVER_PARAMETER);
  }

  @Test
  void anUnclosedQuoteRunsToTheEnd() {
    assertThat(kinds("x 'a JOIN b")).containsExactly(TokenKind.WORD, TokenKind.UNCLOSED);
  }

  @Test
  void aHintCountsInACommentButNotInAString() {
    assertThat(Tokens.of("SELECT '-- shardwise: gather' /* Shardwise: OFF */").hints())
        .containsExactly("off");
  }

  @Property(seed = "20261225")
  void anyNameComesBackFromItsQuotes(@ForAll String name) {
    Tokens tokens = Tokens.of(Quoting.name(name));

    assertThat(tokens.size()).isEqualTo(1);
    assertThat(tokens.value(0)).isEqualTo(name);
  }

  @Property(seed = "20261225")
  void soDoesAnyString(@ForAll String value) {
    Tokens tokens = Tokens.of(Quoting.string(value));

    assertThat(tokens.size()).isEqualTo(1);
    assertThat(tokens.value(0)).isEqualTo(value);
  }

  private static List<TokenKind> kinds(String sql) {
    Tokens tokens = Tokens.of(sql);
    return IntStream.range(0, tokens.size()).mapToObj(tokens::kind).toList();
  }
}
