package dev.shardwise.driver.metrics;

import dev.shardwise.driver.totals.Total;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Micrometer meters for all of the application's Shardwise connections. Spring Boot binds them by
 * itself; elsewhere, call {@code new ShardwiseMetrics().bindTo(registry)}.
 */
public final class ShardwiseMetrics implements MeterBinder {
  private static final Map<String, Total> BY_STRATEGY =
      Map.of(
          "keep",
          Total.KEPT,
          "colocate",
          Total.COLOCATED,
          "shuffle",
          Total.SHUFFLED,
          "broadcast",
          Total.BROADCAST,
          "gather",
          Total.GATHERED,
          "mixed",
          Total.MIXED);

  /** Holds nothing, so one may serve many registries. */
  public ShardwiseMetrics() {}

  @Override
  public void bindTo(MeterRegistry registry) {
    BY_STRATEGY.forEach(
        (strategy, total) ->
            counter("statements", total, "Statements, by the strategy of their INs and JOINs")
                .tag("strategy", strategy)
                .register(registry));
    counter("unsafe", Total.UNSAFE, "Statements that cannot be shown to be right")
        .register(registry);
    counter("faults", Total.FAULTS, "Statements for which the catalog or the planner failed")
        .register(registry);
    counter("second.plans", Total.SECOND_PLANS, "Plans made because an earlier one would not do")
        .register(registry);
    counter("checked.rows", Total.CHECKED_ROWS, "Rows that placement checks have read")
        .register(registry);
    counter("partials.avoided", Total.PARTIALS_AVOIDED, "Partial queries that rewrites have saved")
        .register(registry);
    FunctionTimer.builder(
            "shardwise.planning",
            Total.PLANNINGS,
            Total::sum,
            plannings -> (double) Total.PLANNING_NANOS.sum(),
            TimeUnit.NANOSECONDS)
        .description("The time to find a plan, with any wait for the catalog")
        .register(registry);
  }

  private static FunctionCounter.Builder<Total> counter(
      String name, Total total, String description) {
    return FunctionCounter.builder("shardwise." + name, total, counted -> (double) counted.sum())
        .description(description);
  }
}
