package dev.shardwise.rewriter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.shardwise.rewriter.text.Tokens;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

class PropertiesTest {
  private static final String SEED = "20261225";
  private static final List<PlanCase> CASES = PlanCase.all();

  @Provide
  Arbitrary<PlanCase> cases() {
    return Arbitraries.of(CASES);
  }

  @Property(seed = SEED, tries = 500)
  void rewritingTwiceEqualsRewritingOnce(@ForAll("cases") PlanCase given, @ForAll long seed) {
    String once = given.plan(Mutations.respaced(given.sql(), seed)).sql();

    assertThat(given.plan(once).sql()).isEqualTo(once);
  }

  @Property(seed = SEED, tries = 500)
  void spacingAndCommentsChangeNoPlan(@ForAll("cases") PlanCase given, @ForAll long seed) {
    Plan plan = given.plan(Mutations.respaced(given.sql(), seed));

    assertThat(PlanCase.describe(plan)).isEqualTo(given.decisions());
    assertThat(Tokens.of(plan.sql()).shape()).isEqualTo(Tokens.of(given.rewritten()).shape());
  }

  @Property(seed = SEED, tries = 500)
  void textOutsideTheEditsIsUnchanged(@ForAll("cases") PlanCase given, @ForAll long seed) {
    String sql = Mutations.respaced(given.sql(), seed);

    assertIsTheTextWithItsEdits(sql, given.plan(sql));
  }

  @Property(seed = SEED, tries = 2_000)
  void aReusedPlanEqualsAFreshOne(@ForAll("withLiterals") PlanCase given, @ForAll long seed) {
    String first = Mutations.withOtherLiterals(given.sql(), seed);
    String second = Mutations.withOtherLiterals(first, seed + 1);
    Optional<Plan> reused = given.plan(first).reuseFor(Tokens.of(second));
    Statistics.collect(reused.isPresent());
    Statistics.coverage(coverage -> coverage.check(true).percentage(share -> share > 40));
    reused.ifPresent(
        plan -> {
          Plan fresh = given.plan(second);
          assertThat(plan.sql()).isEqualTo(fresh.sql());
          assertThat(plan.decisions()).isEqualTo(fresh.decisions());
          assertThat(plan.parameters()).isEqualTo(fresh.parameters());
        });
  }

  @Provide
  Arbitrary<PlanCase> withLiterals() {
    return Arbitraries.of(
        CASES.stream()
            .filter(given -> Tokens.of(given.sql()).shape().matches("(?s).*( 0|''|\\(\\.\\.\\)).*"))
            .toList());
  }

  @Property(seed = SEED, tries = 5_000)
  void damagedStatementsNeverThrowOrHang(
      @ForAll("cases") PlanCase given, @ForAll("cases") PlanCase donor, @ForAll long seed) {
    assertSurvives(given, Mutations.damaged(given.sql(), donor.sql(), seed));
  }

  @Property(seed = SEED, tries = 500)
  void norDoesAnyText(@ForAll("cases") PlanCase given, @ForAll String text) {
    assertSurvives(given, "SELECT " + text);
  }

  @Property(seed = SEED, tries = 200)
  void norDoesAnyPieceRepeatedThousandsOfTimes(@ForAll("pieces") String piece) {
    assertSurvives(CASES.get(0), "SELECT 1 FROM student WHERE " + piece.repeat(5_000) + " 1");
  }

  @Example
  void norDoesAKeywordBetweenTheArgumentsOfATableFunction() {
    assertSurvives(
        CASES.get(0), "SELECT 1 FROM course JOIN cluster('main', db.score_l FROM id) c ON 1");
  }

  @Provide
  Arbitrary<String> pieces() {
    return Arbitraries.of(
        "(",
        "[",
        "NOT ",
        "- ",
        "f(",
        "x -> ",
        "CASE WHEN ",
        "id IN ",
        "id IN (SELECT ",
        "1 + ",
        "a AND ",
        "a OR ",
        "a = ",
        "a ? b : ",
        "a.",
        "/*",
        "{fn ",
        "EXISTS (SELECT 1 WHERE ",
        "1 UNION ALL SELECT ",
        "CAST(",
        "a BETWEEN ",
        "(WITH w AS (SELECT ",
        "INTERVAL ");
  }

  private static void assertSurvives(PlanCase given, String sql) {
    Plan plan = assertTimeoutPreemptively(Duration.ofMinutes(1), () -> given.plan(sql), sql);

    assertIsTheTextWithItsEdits(sql, plan);
    assertThat(plan.decisions())
        .allSatisfy(
            decision -> {
              assertThat(decision.start()).isBetween(0, decision.end());
              assertThat(decision.end()).isLessThanOrEqualTo(sql.length());
              assertThat(decision.reason()).doesNotContain("this thread's stack");
            });
  }

  private static void assertIsTheTextWithItsEdits(String sql, Plan plan) {
    StringBuilder expected = new StringBuilder();
    int at = 0;
    for (Edit edit : plan.edits()) {
      assertThat(edit.start()).as(sql).isBetween(at, edit.end());
      expected.append(sql, at, edit.start()).append(edit.replacement(sql));
      at = edit.end();
    }
    assertThat(plan.sql()).isEqualTo(expected.append(sql, at, sql.length()).toString());
  }
}
