package dev.shardwise.driver.totals;

import java.util.concurrent.atomic.LongAdder;

/** A count that only grows. Unlike those in JMX, it outlasts every connection. */
public enum Total {
  KEPT,
  COLOCATED,
  SHUFFLED,
  BROADCAST,
  GATHERED,
  MIXED,
  UNSAFE,
  FAULTS,
  SECOND_PLANS,
  PLANNINGS,
  PLANNING_NANOS,
  CHECKED_ROWS,
  PARTIALS_AVOIDED;

  @SuppressWarnings("ImmutableEnumChecker") // Counting is its job.
  private final LongAdder sum = new LongAdder();

  public void add(long amount) {
    if (amount > 0) {
      sum.add(amount);
    }
  }

  public long sum() {
    return sum.sum();
  }
}
