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
          10  | SELECT id FROM annex.scores a ARRAY JOIN [a.id, a.id + 1] AS e WHERE id >= 1 OR e >= 1
          48  | SELECT a.id, count() FROM annex.scores a GLOBAL JOIN student b ON a.id = b.id GROUP BY a.id WITH CUBE
          179 | SELECT a.id FROM annex.loan a GLOBAL JOIN annex.loan b ON a.id = b.due WHERE a.due >= 1
          20  | SELECT id, due, rank() OVER (ORDER BY id) AS place, id FROM annex.loan
          179 | SELECT count(), countIf(id GLOBAL IN (SELECT id FROM student s ARRAY JOIN [s.id, 1] AS e)) AS n FROM meal ORDER BY 1, 2
          179 | SELECT id, id GLOBAL IN (SELECT id FROM score) AS n FROM student ORDER BY 1, 2 SETTINGS enable_analyzer = 0
          10  | SELECT min(due) FROM annex.loan a GLOBAL JOIN student b ON a.id = b.id SETTINGS enable_analyzer = 0
          47  | SELECT count() FROM locker a GLOBAL JOIN locker ON locker.id = a.floor SETTINGS enable_analyzer = 0
          47  | WITH b.book + 1 AS unused SELECT a.id FROM student a GLOBAL JOIN annex.loan b ON a.id = b.id SETTINGS enable_analyzer = 0
          10  | SELECT id * 2 AS id, max(id) FROM score GROUP BY id SETTINGS enable_analyzer = 0
          47  | SELECT *, student.initial FROM meal a GLOBAL JOIN student ON a.id = student.id SETTINGS enable_analyzer = 0
          179 | SELECT a.id FROM student a GLOBAL FULL JOIN score b USING (id) WHERE id > 1
          10  | SELECT a.id, b.id, max(a.id) OVER () AS top FROM student a GLOBAL JOIN archive b ON cls = b.id ORDER BY a.id, b.id LIMIT 2 BY a.id SETTINGS enable_analyzer = 0
          403 | SELECT a.id FROM score a GLOBAL JOIN student score ON score.id = a.id SETTINGS enable_analyzer = 0
          """)
  void theServerFailsOnlyOnACluster(int code, String sql) throws SQLException {
    assertThat(Runs.truth(sql).rows()).isNotEmpty();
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
        "SELECT score, max(a.id) OVER (), b.id FROM student a GLOBAL JOIN (SELECT id, score FROM score) b ON a.id = b.id",
        "SELECT count() FROM (SELECT id FROM archive QUALIFY rank() OVER (ORDER BY id) <= 20) WHERE id >= 10",
        "SELECT count() FROM annex.scores a GLOBAL JOIN student b ON a.id = b.id GLOBAL JOIN student c ON a.id = c.id WHERE a.id GLOBAL IN (SELECT id FROM student)",
        "SELECT a.cls, a.id AS cls FROM student a SETTINGS enable_analyzer = 0",
        "SELECT book AS id, due FROM annex.loan SETTINGS enable_analyzer = 0",
        "SELECT id + 1 AS id, id AS again FROM student SETTINGS enable_analyzer = 0",
        "SELECT count() FROM (SELECT * FROM student) s JOIN attendance a ON s.id = a.id PREWHERE a.days > 1",
        "SELECT count() FROM (SELECT id FROM score UNION ALL SELECT id FROM bus) WHERE id GLOBAL IN (SELECT id FROM attendance)"
      })
  void theServerSilentlyReturnsWrongRows(String sql) throws SQLException {
    try (Connection plain = Runs.plain("school", Fixture.COUNT_EVERY_SHARD)) {
      assertThat(Answers.of(plain, sql, List.of()).differenceFrom(Runs.truth(sql))).isPresent();
    }
  }
}
