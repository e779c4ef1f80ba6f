package dev.shardwise.it.planner;

import static dev.shardwise.it.Results.assertSameResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Case;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When the optimisations apply. Each case of their file is named {@code rule-id/example}. */
class OptimisationsIT {
  static List<Case> cases() {
    return Case.read("planner/optimisations.txt");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void appliesWhenForcedButNotToSmallTablesNorWhenSwitchedOff(Case given) throws SQLException {
    String rule = given.name().substring(0, given.name().indexOf('/'));
    try (Connection forced = Runs.shardwise(Annex.FORCE_OPTIMISATIONS);
        Connection usual = Runs.shardwise();
        Connection off = Runs.shardwise(Annex.FORCE_OPTIMISATIONS, "shardwise.disable=" + rule)) {
      assertThat(Runs.rules(forced, given.query())).contains(rule);
      assertThat(Runs.rules(usual, given.query())).doesNotContain(rule);
      assertThat(Runs.rules(off, given.query())).doesNotContain(rule);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT s.id + ? AS n FROM student s JOIN attendance a ON s.id = a.id WHERE s.cls < ? AND a.days = ?",
        "SELECT title, score + ? AS n FROM course k LEFT JOIN score c ON c.id = k.teacher WHERE k.course > ? AND k.teacher > ?",
        "SELECT count() FROM (SELECT course FROM course WHERE course > ?) k JOIN score c ON c.course = k.course AND c.score > ? WHERE c.id % 7 > ?",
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
}
