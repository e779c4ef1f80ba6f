package dev.shardwise.rewriter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a plan says that it assumes of the rows. */
class AssumptionsTest {
  private static final String JOIN = "student s JOIN score c ON s.id = c.id";

  private final TestCatalog catalog = new TestCatalog();

  private Plan plan(String sql) {
    catalog.proves = true;
    return new Rewriter(Options.DEFAULTS)
        .plan(sql.replace("JOINED", JOIN), catalog, Session.in("db"));
  }

  private static String names(Set<TableName> tables) {
    return tables.stream().map(TableName::table).sorted().collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          score student  | SELECT count() FROM JOINED
          score student  | SELECT name FROM JOINED LIMIT 3
          score student  | SELECT count() FROM JOINED UNION ALL SELECT 1
          score student  | SELECT count() FROM JOINED JOIN imported i ON i.id = s.id
          locker student | SELECT count() FROM student JOIN locker USING id
          score student  | INSERT INTO shortlist SELECT count() FROM JOINED
          score          | INSERT INTO score SELECT * FROM score
          score student  | SELECT count() FROM student JOIN score_l USING id
          student        | SELECT 1 FROM student WHERE id = 4 AND cls IN (SELECT course FROM course) SETTINGS optimize_skip_unused_shards = 1
          ''             | SELECT 1 FROM student WHERE id = 4 AND cls IN (SELECT course FROM course)
          ''             | SELECT count() FROM JOINED SETTINGS apply_mutations_on_fly = 1
          ''             | SELECT count() FROM student JOIN imported USING id WHERE cls = 1
          ''             | SELECT count() FROM student LEFT JOIN imported USING id WHERE origin = 0
          ''             | INSERT INTO shortlist SELECT count() FROM student JOIN imported USING id WHERE origin = 0
          ''             | /* shardwise: colocate */ SELECT count() FROM JOINED
          """)
  void aPlanListsThePlacementsThatItRestsOn(String placed, String sql) {
    assertThat(names(plan(sql).assumptions().placed())).isEqualTo(placed);
  }

  @Test
  void aColocatedTextHoldsNothingOfOurs() {
    assertThat(plan("SELECT count() FROM JOINED").sql())
        .isEqualTo("SELECT count() FROM student s JOIN `db`.`score_l` c ON s.id = c.id");
  }

  @Test
  void theReadOfAPartlyMisplacedTableHasItsFiltersWithTheirParametersAndLiterals() {
    String sql =
        "SELECT count() FROM student s JOIN imported i ON s.id = i.id WHERE cls = ? AND i.origin > ? AND i.origin < 7";
    Plan plan = plan(sql);
    assertThat(plan.assumptions().partitions())
        .containsExactly(
            new Assumptions.Partitions(
                new TableName("db", "imported"),
                "i",
                "(i.origin > ?) AND (i.origin < 7)",
                List.of(2)));
    assertThat(
            plan.reuseFor(Tokens.of(sql.replace('7', '9')))
                .orElseThrow()
                .assumptions()
                .partitions()
                .get(0)
                .filter())
        .endsWith("< 9)");
  }

  @Test
  void aLocalJoinOfTheAuthorsIsInDoubtIfAnyPartitionIs() {
    assertThat(plan("SELECT count() FROM student JOIN imported_l USING id WHERE origin = 1").safe())
        .isFalse();
  }

  @Test
  void shardsAreNotSkippedByAKeyThatCannotBeValidated() {
    catalog.placements.put("student", new Placement(Placement.Verdict.PENDING, ""));
    assertThat(
            plan("SELECT 1 FROM student WHERE id = 4 AND cls IN (SELECT course FROM course) SETTINGS optimize_skip_unused_shards = 1")
                .sql())
        .contains("optimize_skip_unused_shards = 0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          holiday | SELECT count() FROM student JOIN holiday ON cls = day
          holiday | SELECT count() FROM student WHERE cls IN (SELECT day FROM holiday)
          holiday | SELECT count() FROM student GLOBAL JOIN holiday ON cls = day WHERE id IN (SELECT day FROM holiday)
          ''      | SELECT count() FROM student GLOBAL JOIN holiday ON cls = day
          ''      | SELECT count() FROM student WHERE cls GLOBAL IN (SELECT day FROM holiday)
          ''      | SELECT count() FROM student JOIN shortlist USING id
          """)
  void aPlanListsTheCopiesThatTheShardsRead(String copies, String sql) {
    assertThat(names(plan(sql).assumptions().copies())).isEqualTo(copies);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"count() | false", "max(label) | true", "* | true"})
  void aColumnInWhichCopiesDifferIsReadOnTheInitiator(String items, boolean sent) {
    catalog.clockColumns.put("holiday", Set.of("label"));
    assertThat(
            plan("SELECT " + items + " FROM student JOIN holiday ON cls = day")
                .sql()
                .contains("GLOBAL"))
        .isEqualTo(sent);
  }

  @Test
  void anAnswerThatTheServerKeepsMustBeValidatedFirst() {
    assertThat(plan("SELECT count() FROM JOINED").assumptions().keepsAnswer()).isFalse();
    assertThat(
            plan("SELECT count() FROM JOINED SETTINGS use_query_cache = 1")
                .assumptions()
                .keepsAnswer())
        .isTrue();
  }
}
