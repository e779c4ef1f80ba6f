package dev.shardwise.rewriter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the planner writes for each record of {@code plans.txt}. */
class PlansTest {
  static List<PlanCase> cases() {
    return PlanCase.all();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void getsTheRecordedPlan(PlanCase given) {
    Plan plan = given.plan(given.sql());

    assertThat(plan.sql()).isEqualTo(given.rewritten());
    assertThat(PlanCase.describe(plan)).isEqualTo(given.decisions());
  }
}
