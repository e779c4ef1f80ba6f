package dev.shardwise.rewriter;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each rule has a page, whose example and fix are what the planner makes of them. */
class RulePagesTest {
  private static final Path PAGES = Path.of("..", "docs", "rules");
  private static final Pattern SQL = Pattern.compile("(?s)```sql\\R(.*?)```");
  private static final Pattern GIVEN = Pattern.compile("<!-- given: (\\S+) -->");

  static Stream<Rule> findings() {
    return Arrays.stream(Rule.values()).filter(rule -> rule.severity() != Severity.NONE);
  }

  @ParameterizedTest
  @MethodSource("findings")
  void theIndexListsIt(Rule rule) throws IOException {
    String severity = rule.severity().name().toLowerCase(Locale.ROOT);

    assertThat(Files.readString(PAGES.resolve("README.md")))
        .contains("(" + rule.id() + ".md) | " + severity + " | " + rule.summary() + " |");
  }

  /** Lint alone judges the definitions of tables, and tests those pages. */
  static Stream<Rule> ofThePlanner() {
    return findings()
        .filter(rule -> rule != Rule.SPLIT_VERSIONS && rule != Rule.SHARED_KEEPER_PATH);
  }

  @ParameterizedTest
  @MethodSource("ofThePlanner")
  void theExampleBreaksItAndTheFixDoesNot(Rule rule) throws IOException {
    String page = Files.readString(PAGES.resolve(rule.id() + ".md"));
    List<String> given = matches(GIVEN, page);
    List<String> sql = matches(SQL, page);

    Plan example = PlanCase.plan(given, sql.get(0));
    Plan fixed = PlanCase.plan(given, sql.get(1));

    assertThat(example.decisions()).extracting(Decision::rule).contains(rule);
    assertThat(fixed.decisions()).extracting(Decision::rule).doesNotContain(rule, Rule.UNPARSED);
    if (example.decisions().stream().anyMatch(d -> d.rule() == rule && !d.edits().isEmpty())) {
      assertThat(sql.get(1)).isEqualToNormalizingWhitespace(example.sql());
    }
  }

  private static List<String> matches(Pattern pattern, String page) {
    return pattern.matcher(page).results().map(match -> match.group(1)).toList();
  }
}
