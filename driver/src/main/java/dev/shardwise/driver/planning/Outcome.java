package dev.shardwise.driver.planning;

import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Strategy;
import java.util.HashSet;
import java.util.Set;

/** What a plan comes to, counted once since each execution reports it. */
record Outcome(boolean safe, boolean rewritten, int colocated, int broadcast, int gathered) {
  static Outcome of(Plan plan) {
    return new Outcome(
        plan.safe(),
        plan.rewritten(),
        count(plan, Strategy.COLOCATE),
        count(plan, Strategy.BROADCAST),
        count(plan, Strategy.GATHER));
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
