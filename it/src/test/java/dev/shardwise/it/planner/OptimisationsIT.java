package dev.shardwise.it.planner;

import static dev.shardwise.it.Results.assertSameResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Case;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When the optimisations apply. Each case of their file is named {@code rule-id/example}. */
@Tag("long")
class OptimisationsIT {
  static List<Case> cases() {
    return Case.read("planner/optimisations.txt");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void appliesWhenForcedButNotToSmallTablesNorWhenSwitchedOff(Case given) throws SQLException {
    String rule = ruleOf(given);
    try (Connection forced =
            Runs.shardwise(Annex.FORCE_OPTIMISATIONS, "shardwise.disable=" + Annex.RECASTING);
        Connection usual = Runs.shardwise();
        Connection off = Runs.shardwise(Annex.FORCE_OPTIMISATIONS, "shardwise.disable=" + rule)) {
      assertThat(Runs.rules(forced, given.query())).contains(rule);
      assertThat(Runs.rules(usual, given.query())).doesNotContain(rule);
      assertThat(Runs.rules(off, given.query())).doesNotContain(rule);
    }
  }

  static List<Case> recastings() {
    return Case.read("planner/recastings.txt");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("recastings")
  void recastsWhenForcedButNotWhenSwitchedOff(Case given) throws SQLException {
    String rule = ruleOf(given);
    try (Connection forced = Runs.shardwise(Annex.FORCE_OPTIMISATIONS);
        Connection off = Runs.shardwise(Annex.FORCE_OPTIMISATIONS, "shardwise.disable=" + rule)) {
      assertThat(Runs.rules(forced, given.query())).contains(rule);
      assertThat(Runs.rules(off, given.query())).doesNotContain(rule);
    }
  }

  /** Every rule is forced, and an outer join pads with default values or with NULL. */
  @ParameterizedTest
  @ValueSource(strings = {"join_use_nulls=0", "join_use_nulls=1", "transform_null_in=1"})
  void recastQueriesKeepTheirAnswers(String setting) throws SQLException {
    String parameter = "clickhouse_setting_" + setting;
    try (Connection forced = Runs.shardwise(Annex.FORCE_OPTIMISATIONS, parameter)) {
      for (Case given :
          Stream.of(recastings(), Case.read("planner/traps.txt")).flatMap(List::stream).toList()) {
        assertSameResult(
            Answers.of(forced, given.query(), List.of()),
            Runs.truth(given.query(), parameter),
            forced.nativeSQL(given.query()));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT s.id + ? AS n FROM student s JOIN attendance a ON s.id = a.id WHERE s.cls < ? AND a.days = ?",
        "SELECT title, score + ? AS n FROM course k LEFT JOIN score c ON c.id = k.teacher WHERE k.course > ? AND k.teacher > ?",
        "SELECT count() FROM (SELECT course FROM course WHERE course > ?) k JOIN score c ON c.course = k.course AND c.score > ? WHERE c.id % 7 > ?",
        "SELECT count() + ? AS n FROM student s WHERE cls > (SELECT avg(days) FROM attendance a WHERE a.id = s.id AND days < ?) AND s.id > ?",
        "SELECT days + ? AS d, sum(score) FROM attendance a LEFT JOIN score c ON c.id = a.id AND course < ? WHERE days > ? GROUP BY d",
        "SELECT count() + ? AS n FROM course k, score c WHERE c.score > ? AND c.course = k.course AND k.course > ?"
      })
  void parametersKeepTheirMeaningWhenAFilterIsCopiedOrMoved(String sql) throws SQLException {
    try (Connection forced = Runs.shardwise(Annex.FORCE_OPTIMISATIONS);
        Connection truth = Runs.plain("truth")) {
      for (List<Integer> values : List.of(List.of(7, 5, 2), List.of(3, 6, 4))) {
        assertSameResult(
            Answers.of(forced, sql, values), Answers.of(truth, sql, values), forced.nativeSQL(sql));
      }
    }
  }

  private static String ruleOf(Case given) {
    return given.name().substring(0, given.name().indexOf('/'));
  }
}
