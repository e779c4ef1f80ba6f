package dev.shardwise.rewriter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.catalog.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a plan makes sure of the placement that it assumes. */
class EvidenceTest {
  private static final String JOIN = "student s JOIN score c ON s.id = c.id";

  private static Plan plan(String sql) {
    TestCatalog catalog = new TestCatalog();
    catalog.proves = true;
    return new Rewriter(Options.DEFAULTS)
        .plan(sql.replace("JOINED", JOIN), catalog, Session.in("db"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          guard | SELECT count() FROM JOINED
          guard | SELECT name FROM JOINED ORDER BY 1 LIMIT 3
          guard | SELECT * FROM (SELECT cls, count() FROM JOINED GROUP BY cls) LIMIT 3
          guard | SELECT count() FROM (SELECT name FROM JOINED UNION ALL SELECT title FROM course)
          guard | SELECT title FROM course WHERE course IN (SELECT cls FROM JOINED)
          check | SELECT name FROM JOINED LIMIT 3
          check | SELECT name FROM (SELECT name FROM JOINED ORDER BY name)
          check | SELECT name FROM JOINED ORDER BY 'a constant'
          check | SELECT count() FROM (SELECT name FROM JOINED LIMIT 3)
          check | SELECT count() FROM course WHERE EXISTS (SELECT 1 FROM JOINED)
          check | SELECT count() FROM JOINED UNION ALL SELECT 1
          check | SELECT name, rank() OVER (ORDER BY name) FROM JOINED
          check | SELECT count() FROM JOINED WHERE shardNum() = 1
          check | SELECT count() FROM JOINED SETTINGS optimize_skip_unused_shards = 1
          check | SELECT count() FROM JOINED JOIN course k ON k.course = s.cls SETTINGS enable_analyzer = 0
          check | SELECT count() FROM JOINED SETTINGS set_overflow_mode = 'break'
          guard | SELECT count() FROM orders o JOIN customer c ON o.cust = c.cust JOIN vip p ON p.cust = o.cust
          check | SELECT count() FROM student JOIN locker USING id
          check | SELECT cust FROM orders o JOIN customer c USING cust
          check | INSERT INTO shortlist SELECT count() FROM JOINED
          check | INSERT INTO score SELECT * FROM score
          none  | INSERT INTO shortlist SELECT count() FROM student s JOIN fee f ON s.id = f.student_id
          none  | SELECT count() FROM JOINED SETTINGS apply_mutations_on_fly = 1
          none  | SELECT count() FROM student JOIN score_l USING id
          none  | SELECT count() FROM student JOIN imported USING id WHERE cls = 1
          none  | SELECT count() FROM student LEFT JOIN imported USING id WHERE origin = 0
          none  | /* shardwise: colocate */ SELECT count() FROM JOINED
          """)
  void aGuardServesOnlyWhereEveryShardIsHeardBeforeTheFirstRow(String expected, String sql) {
    Plan plan = plan(sql);

    String other = plan.tablesToCheckFirst().isEmpty() ? "none" : "check";

    assertThat(plan.provenTables().isEmpty() ? other : "guard").as(plan.sql()).isEqualTo(expected);
    assertThat(plan.sql().contains("TEST")).isEqualTo(expected.equals("guard"));
    assertThat(plan.sql()).doesNotContain("ORDER BY materialize");
  }

  @Test
  void theGuardOfATableThatIsPartlyMisplacedGetsItsFiltersWithTheirParameters() {
    Plan plan =
        plan(
            "SELECT count() FROM student s JOIN imported i ON s.id = i.id WHERE cls = ? AND i.origin > ?");

    assertThat(plan.sql())
        .contains("SELECT TEST FROM `db`.`imported_l` AS `i` WHERE NEW AND (i.origin > ?))");
    assertThat(plan.parameters()).containsExactly(2, 1, 2);
  }

  @Test
  void aTableWithoutEvidenceCostsOnlyItsOwnColocation() {
    Plan plan = plan("SELECT count() FROM JOINED JOIN imported i ON i.id = s.id");

    assertThat(plan.provenTables())
        .extracting(TableName::table)
        .containsExactlyInAnyOrder("student", "score");
    assertThat(plan.sql()).contains("GLOBAL JOIN imported");
  }

  @Test
  void aLocalJoinOfTheAuthorsIsInDoubtIfAnyPartitionIs() {
    assertThat(plan("SELECT count() FROM student JOIN imported_l USING id WHERE origin = 1").safe())
        .isFalse();
  }

  @Test
  void aTextWithNoRoomForAGuardIsCheckedFirst() {
    Plan plan = plan("SELECT count() FROM JOINED SETTINGS max_query_size = 150");

    assertThat(plan.sql()).contains("score_l").doesNotContain("TEST");
    assertThat(plan.tablesToCheckFirst()).hasSize(2);
  }
}
