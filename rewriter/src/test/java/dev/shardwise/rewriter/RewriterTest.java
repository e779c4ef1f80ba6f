package dev.shardwise.rewriter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.text.Tokens;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RewriterTest {
  private static final String JOIN = "SELECT name FROM student s JOIN score c ON s.id = c.id";

  private final TestCatalog catalog = new TestCatalog();

  private Plan plan(String sql) {
    return new Rewriter(Options.DEFAULTS).plan(sql, catalog, Session.in("db"));
  }

  @Test
  void aDecisionPointsAtItsJoinAndCountsPartialQueries() {
    Decision decision = plan(JOIN).decisions().get(0);

    assertThat(JOIN.substring(decision.start(), decision.end())).isEqualTo("JOIN");
    assertThat(decision.before()).hasToString("N + N²");
    assertThat(decision.before().at(decision.shards())).isEqualTo(20);
    assertThat(decision.after()).hasToString("N");
  }

  @Test
  void aNestedFanOutIsPricedOneLevelDeeper() {
    Plan plan =
        plan(
            "SELECT 1 FROM student WHERE cls IN (SELECT id FROM score WHERE course IN (SELECT days FROM attendance))");

    assertThat(plan.decisions().get(0).before().at(4)).isEqualTo(84);
    assertThat(plan.decisions().get(0).after()).hasToString("3N");
  }

  @ParameterizedTest
  @EnumSource(names = "VERIFIED", mode = EnumSource.Mode.EXCLUDE)
  void onlyAVerifiedPlacementAllowsColocation(Placement.Verdict verdict) {
    catalog.placements.put("score", new Placement(verdict, "the catalog's detail"));

    Decision decision = plan(JOIN).decisions().get(0);

    assertThat(decision.strategy()).isEqualTo(Strategy.BROADCAST);
    assertThat(decision.reason()).contains("db.score", "the catalog's detail");
  }

  @Test
  void noPlacementIsCheckedForAJoinThatCouldNotBeColocatedAnyway() {
    plan("SELECT name FROM student s JOIN score c ON s.cls = c.id");
    plan("SELECT name FROM student s GLOBAL JOIN score c ON s.id = c.id");
    assertThat(catalog.placementsAsked).isEmpty();

    plan(JOIN);
    assertThat(catalog.placementsAsked).containsExactly("student", "score");
  }

  @Test
  void aTemporaryTableShadowsADistributedOne() {
    Session session = new Session("db", Map.of(), Set.of("score"));

    assertThat(new Rewriter(Options.DEFAULTS).plan(JOIN, catalog, session).sql()).isSameAs(JOIN);
  }

  @Test
  void anInsertIsGatheredWhereAConstraintFixesTheSetting() {
    Session session =
        new Session(
            "db", Map.of(), Set.of(), Set.of(), Set.of("parallel_distributed_insert_select"));
    assertThat(
            new Rewriter(Options.DEFAULTS)
                .plan(
                    "INSERT INTO fee SELECT cls, count() FROM student GROUP BY cls",
                    catalog,
                    session)
                .sql())
        .isEqualTo(
            "INSERT INTO fee SELECT cls, count() FROM (SELECT * FROM student) AS `student` GROUP BY cls SETTINGS insert_distributed_sync = 1");
  }

  @Test
  void aCopiedParameterIsMappedToItsOriginal() {
    Plan plan =
        plan(
            "SELECT ? FROM orders o JOIN visit v ON o.cust = v.cust WHERE o.day = ? AND v.page = ?");

    assertThat(plan.sql()).contains("FROM visit v WHERE (v.page = ?)");
    assertThat(plan.parameters()).containsExactly(1, 3, 2, 3);
  }

  @Test
  void parametersThatStayInPlaceNeedNoMap() {
    assertThat(plan(JOIN + " WHERE s.id = ?").parameters()).isEmpty();
  }

  @Test
  void aPlanServesTheSameShapeWithOtherLiteralsAndSpacing() {
    String form = "SELECT 1 FROM orders o JOIN visit v ON o.cust = v.cust WHERE v.page IN (%s)";
    Tokens first = Tokens.of(form.formatted("1"));
    Tokens second = Tokens.of("/* x */ " + form.formatted("20, 30,\n40"));

    assertThat(second.shape()).isEqualTo(first.shape()).doesNotContain("20");
    assertThat(plan(first.sql()).reuseFor(second).orElseThrow().sql())
        .isEqualTo(plan(second.sql()).sql())
        .contains("WHERE (v.page IN (20, 30,\n40))");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        JOIN + " SETTINGS enable_analyzer = 0|" + JOIN + " SETTINGS enable_analyzer = 1",
        JOIN + "|" + JOIN + " -- shardwise: off",
        "SELECT 1 FROM cluster('main', db.fee_l) a JOIN fee b USING student_id|SELECT 1 FROM cluster('reversed', db.fee_l) a JOIN fee b USING student_id"
      })
  void aPlanIsNotReusedWhenItDependsOnWhatDiffers(String pair) {
    String[] both = pair.split("\\|", -1);

    assertThat(plan(both[0]).reuseFor(Tokens.of(both[1]))).isEmpty();
  }

  @Test
  void noReasonHoldsALiteral() {
    Plan plan =
        plan(
            "SELECT 1 FROM orders o JOIN visit v ON o.cust = v.cust WHERE v.referrer = 'secret' AND o.id IN (SELECT 987654 FROM vip)");

    assertThat(plan.decisions())
        .hasSizeGreaterThan(2)
        .allSatisfy(
            decision ->
                assertThat(decision.subject() + decision.reason())
                    .doesNotContain("secret", "987654"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO student VALUES (1, 'SELECT a JOIN b', 2)",
        "insert into `select` (id) format CSV\n1",
        "/* SELECT */ SHOW TABLES",
        "SET max_threads = 1",
        ""
      })
  void theFirstWordsShowThatThereIsNothingToPlan(String sql) {
    assertThat(Rewriter.mayNeedPlanning(sql)).isFalse();
    assertThat(plan(sql).sql()).isSameAs(sql);
    assertThat(plan(sql).decisions()).isEmpty();
  }

  @Test
  void aListOfAHundredThousandValuesIsOrdinary() {
    String values = IntStream.range(0, 100_000).mapToObj(String::valueOf).collect(joining(", "));

    assertThat(plan(JOIN + " WHERE s.id IN (" + values + ")").sql())
        .contains("`score_l`")
        .endsWith("99999)");
  }

  @Test
  void soAreThousandsOfConditions() {
    String conditions = " AND (s.cls = ? OR c.course != 2)".repeat(5_000);

    assertThat(plan(JOIN + " WHERE 1" + conditions).sql()).contains("`score_l`");
  }

  @Test
  void fiftyNestedSubqueriesArePlanned() {
    Plan plan = plan(nested(50));

    assertThat(plan.decisions()).hasSize(50).allMatch(Decision::safe);
  }

  @Test
  void nestingPastTheLimitIsLeftAloneWithItsCause() {
    assertUnparsed(nested(5_000), "nest");
    assertUnparsed(JOIN + " WHERE " + "(".repeat(100_000) + "1" + ")".repeat(100_000), "nest");
  }

  @Test
  void soIsTextPastTheLengthLimit() {
    assertUnparsed(JOIN + " ".repeat(Rewriter.MAX_LENGTH), "longer than");
  }

  @Test
  void aRuleThatKeepsResultsRightCannotBeSwitchedOff() {
    assertThatThrownBy(() -> Options.DEFAULTS.withDisabled(Set.of(Rule.DOUBLE_DISTRIBUTED)))
        .hasMessageContaining("double-distributed");
  }

  private static String nested(int depth) {
    return "SELECT id FROM score WHERE id IN (".repeat(depth)
        + "SELECT id FROM student"
        + ")".repeat(depth);
  }

  private void assertUnparsed(String sql, String cause) {
    Plan plan = plan(sql);

    assertThat(plan.rewritten()).isFalse();
    assertThat(plan.safe()).isFalse();
    assertThat(plan.decisions()).extracting(Decision::rule).containsExactly(Rule.UNPARSED);
    assertThat(plan.decisions().get(0).reason()).contains(cause);
  }
}
