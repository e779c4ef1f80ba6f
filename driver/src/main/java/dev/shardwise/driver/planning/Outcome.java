package dev.shardwise.driver.planning;

import dev.shardwise.driver.totals.Total;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import java.util.HashSet;
import java.util.Set;

/** What a plan comes to, counted once since each execution reports it. */
record Outcome(
    boolean planned,
    boolean safe,
    boolean wrong,
    boolean rewritten,
    int colocated,
    int shuffled,
    int broadcast,
    int gathered,
    long partialsAvoided) {
  static Outcome of(Plan plan) {
    return new Outcome(
        plan.decisions().stream().anyMatch(decision -> decision.rule() != Rule.SWITCHED_OFF),
        plan.safe(),
        plan.wrong(),
        plan.rewritten(),
        count(plan, Strategy.COLOCATE),
        count(plan, Strategy.SHUFFLE),
        count(plan, Strategy.BROADCAST),
        count(plan, Strategy.GATHER),
        partialsAvoided(plan));
  }

  /** The one strategy of its INs and JOINs, other than keeping them. */
  Total strategy() {
    if (Integer.signum(colocated)
            + Integer.signum(shuffled)
            + Integer.signum(broadcast)
            + Integer.signum(gathered)
        > 1) {
      return Total.MIXED;
    }
    if (colocated > 0) {
      return Total.COLOCATED;
    }
    if (shuffled > 0) {
      return Total.SHUFFLED;
    }
    if (broadcast > 0) {
      return Total.BROADCAST;
    }
    return gathered > 0 ? Total.GATHERED : Total.KEPT;
  }

  private static long partialsAvoided(Plan plan) {
    long avoided = 0;
    for (Decision decision : plan.decisions()) {
      avoided += decision.before().at(decision.shards()) - decision.after().at(decision.shards());
    }
    return avoided;
  }

  /** An optimisation is a further decision at the same place. */
  private static int count(Plan plan, Strategy strategy) {
    Set<Integer> places = new HashSet<>();
    for (Decision decision : plan.decisions()) {
      if (decision.strategy() == strategy) {
        places.add(decision.start());
      }
    }
    return places.size();
  }
}
