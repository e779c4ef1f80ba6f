package dev.shardwise.it.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Resources;
import dev.shardwise.it.differential.Verdict.Kind;
import dev.shardwise.it.planner.Annex;
import dev.shardwise.it.planner.FaultExample;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.dialect.Fault;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DifferentialIT {
  private static final int COUNT = 250;

  @Test
  @Tag("long")
  void generatedQueriesGetTheAnswersOfOneNode() throws Exception {
    assertAllAgree(1, new Differential(Annex.server(), false, false, false, ""));
  }

  @Test
  @Tag("long")
  void theyDoWithEveryOptimisationForcedOn() throws Exception {
    assertAllAgree(1 + COUNT, new Differential(Annex.server(), true, false, false, ""));
  }

  @Test
  @Tag("long")
  void theyDoWithEverySelectWrittenByTheUnparser() throws Exception {
    assertAllAgree(1 + 2 * COUNT, new Differential(Annex.server(), false, true, false, ""));
  }

  @Test
  @Tag("long")
  void theyDoShuffledAndInPasses() throws Exception {
    Differential run = new Differential(Annex.server(), true, false, true, "");
    assertAllAgree(1 + 3 * COUNT, run);
    assertThat(run.changes()).containsKeys(Rule.SHUFFLE, Rule.JOIN_IN_PASSES);
  }

  @ParameterizedTest
  @Tag("long")
  @CsvSource({"23.8, 2000", "24.3, 2100", "24.8, 2200", "25.3, 2300", "25.8, 2400", "26.3, 2500"})
  void theyDoUnderTheDefaultsOfEachLtsRelease(String version, long firstSeed) throws Exception {
    Differential run = new Differential(Annex.server(), true, false, false, version);
    run.run(LongStream.range(firstSeed, firstSeed + 100).boxed().toList(), done -> {});

    assertThat(run.outage()).isEmpty();
    assertThat(run.failures(3)).as("failing seeds: %s", run.failingSeeds()).isEmpty();
    assertThat(run.count(Kind.AGREES)).as(run.summary()).isGreaterThan(70);
  }

  @Test
  @Tag("long")
  void theGeneratorMakesEachRuleThatRecastsAQueryFire() throws Exception {
    try (Plans plans = new Plans(Annex.server())) {
      assertThat(
              LongStream.rangeClosed(1, 1_000)
                  .mapToObj(Generated::of)
                  .flatMap(
                      query ->
                          Stream.of(
                              plans.of(query, true),
                              plans.checked(query.shuffled(), Plans.options(true).savingMemory())))
                  .flatMap(plan -> plan.decisions().stream())
                  .filter(decision -> !decision.edits().isEmpty())
                  .map(Decision::rule)
                  .distinct())
          .containsAll(Options.DEFAULTS.withoutRecasting().disabled());
    }
  }

  @ParameterizedTest(name = "{0}")
  @Tag("long")
  @MethodSource("found")
  void queriesThatOnceFailedAgree(String heading, String sql) throws Exception {
    Map<String, String> settings =
        Map.of("enable_analyzer", heading.startsWith("old ") ? "0" : "1");
    Generated query =
        new Generated(
            0, "", Set.of(), new Template(sql), settings, heading.endsWith(" in order"), List.of());
    try (Examiner examiner = new Examiner(Annex.server())) {
      for (boolean forced : List.of(false, true)) {
        Verdict verdict = examiner.classify(query, forced);
        assertThat(verdict.kind()).as("forced %s: %s", forced, verdict).isEqualTo(Kind.AGREES);
      }
      if (heading.endsWith(" in passes")) {
        try (Plans plans = new Plans(Annex.server())) {
          Plan plan = plans.checked(query, Plans.options(true).savingMemory());
          assertThat(plan.decisions()).extracting(Decision::rule).contains(Rule.JOIN_IN_PASSES);
          assertThat(examiner.classify(query, plan).kind()).isEqualTo(Kind.AGREES);
        }
      }
    }
  }

  /** Through Shardwise, the statement that shows a fault gets the answer of one node. */
  @ParameterizedTest
  @Tag("long")
  @MethodSource("faults")
  void theServersFaultsAreAvoided(FaultExample example) throws Exception {
    String onOneNode =
        example
            .meant()
            .replace("annex.", "annex_truth.")
            .replace("school.", "truth.")
            .replaceAll("_l\\b", "");
    queriesThatOnceFailedAgree(
        example.fault().analyzer() == Fault.Analyzer.OLD ? "old " : "new ",
        Template.either(example.meant(), onOneNode));
  }

  /**
   * Without an IN or JOIN, or over local tables, a fault that ends in an error is left to show
   * itself.
   */
  static Stream<FaultExample> faults() {
    return FaultExample.all().stream()
        .filter(
            one ->
                one.fault().step() != Fault.Step.RUN_AT_ALL
                    && (one.fault().isSilent()
                        || one.meant().matches("(?!.*_l\\b).*(IN \\(|(?<!ARRAY) JOIN ).*")));
  }

  static Stream<String[]> found() {
    return Resources.records("planner/found.txt").stream().map(record -> record.split("\n", 2));
  }

  @Test
  @Tag("long")
  void noJoinReportsARowThatArrivesAsUnmatched() throws Exception {
    Arrivals run = new Arrivals(Annex.server());
    run.run(LongStream.rangeClosed(1, 60).boxed().toList());
    assertThat(run.failures()).isEmpty();
    assertThat(run.overtaken()).isPositive();
  }

  @Test
  @Tag("long")
  void theSettingsThatPlansDependOnAreCuredOrMarkedUnsafe() throws Exception {
    Sweep run = new Sweep(Annex.server(), Map.of());
    run.run(
        List.of(
            "optimize_skip_unused_shards=1",
            "rewrite_in_to_join=1",
            "query_plan_convert_join_to_in=1",
            "join_algorithm=full_sorting_merge",
            "max_rows_in_set=110;set_overflow_mode=break",
            "offset=2"),
        done -> {});

    assertThat(run.failures()).isEmpty();
    assertThat(run.summary()).contains(Kind.AGREES.meaning());
  }

  @Test
  void theDecisionsForASeedDoNotDependOnTheSeedsBefore() throws Exception {
    List<Long> seeds = LongStream.rangeClosed(1, 30).boxed().toList();
    StringWriter all = new StringWriter();
    StringWriter later = new StringWriter();
    DecisionLog.write(Annex.server(), seeds, true, "", all);
    DecisionLog.write(Annex.server(), seeds.subList(20, 30), true, "", later);

    assertThat(all.toString())
        .endsWith(later.toString())
        .containsPattern("(?m)^\\d+\t\\d+\tcolocate\tdouble-distributed\terror\tsafe$");
    assertThat(later.toString()).startsWith("21\t");
  }

  private static void assertAllAgree(long firstSeed, Differential run) throws Exception {
    run.run(LongStream.range(firstSeed, firstSeed + COUNT).boxed().toList(), done -> {});

    assertThat(run.outage()).isEmpty();
    assertThat(run.failures(3)).as("failing seeds: %s", run.failingSeeds()).isEmpty();
    assertThat(run.count(Kind.AGREES)).as(run.summary()).isGreaterThan(COUNT * 85 / 100);
  }
}
