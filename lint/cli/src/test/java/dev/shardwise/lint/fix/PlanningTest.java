package dev.shardwise.lint.fix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

class PlanningTest {
  @Test
  void aFaultInPlanningIsAFindingThatQuotesNoLiteral() {
    Catalog faulty =
        (Catalog)
            Proxy.newProxyInstance(
                Catalog.class.getClassLoader(),
                new Class<?>[] {Catalog.class},
                (proxy, method, arguments) -> {
                  throw new IllegalStateException("secret");
                });

    Plan plan =
        new Planning(faulty, Session.in("db"), Options.DEFAULTS)
            .plan("SELECT 1 FROM a JOIN b USING k");

    assertThat(plan.rewritten()).isFalse();
    assertThat(plan.decisions()).map(Decision::rule).containsExactly(Rule.UNPARSED);
    assertThat(plan.decisions().get(0).reason())
        .contains("IllegalStateException")
        .doesNotContain("secret");
  }
}
