package dev.shardwise.it.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.it.Fixture;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The server's faults that the planner steers round, shown without Shardwise; {@code queries.txt}
 * has each through it. When one of these fails, the server was fixed, and a detour can go.
 */
class HazardsIT {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          306 | WITH RECURSIVE r AS (SELECT id FROM annex.tree WHERE parent = 0 UNION ALL SELECT t.id FROM annex.tree t GLOBAL JOIN r ON t.parent = r.id) SELECT count() FROM r SETTINGS max_recursive_cte_evaluation_depth = 8
          182 | SELECT count() FROM student s GLOBAL JOIN attendance a ON s.id = a.id PREWHERE a.days > 1
          """)
  void globalMakesTheServerFail(int code, String sql) throws SQLException {
    assertThat(Runs.truth(sql).rows()).hasSize(1);
    try (Connection plain = Runs.plain("school", Fixture.COUNT_EVERY_SHARD)) {
      assertThatThrownBy(() -> Answers.of(plain, sql, List.of()))
          .hasMessageContaining("Code: " + code);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count() FROM student s GLOBAL RIGHT JOIN course k ON s.cls = k.course",
        "SELECT count() FROM student s GLOBAL FULL JOIN course k ON s.cls = k.course",
        "SELECT count() FROM student s GLOBAL ANY INNER JOIN course k ON s.cls = k.course",
        "SELECT count() FROM (SELECT * FROM student) s JOIN attendance a ON s.id = a.id PREWHERE a.days > 1",
        "SELECT count() FROM (SELECT id FROM score UNION ALL SELECT id FROM bus) WHERE id GLOBAL IN (SELECT id FROM attendance)"
      })
  void theServerSilentlyReturnsWrongRows(String sql) throws SQLException {
    try (Connection plain = Runs.plain("school", Fixture.COUNT_EVERY_SHARD)) {
      assertThat(Answers.of(plain, sql, List.of()).rows()).isNotEqualTo(Runs.truth(sql).rows());
    }
  }
}
