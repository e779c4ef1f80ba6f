package dev.shardwise.testkit;

import java.time.Duration;
import java.util.function.BooleanSupplier;

final class Polling {
  private static final long LONGEST_PAUSE_MILLIS = 200;

  private Polling() {}

  /** Whether the condition came true within the limit. */
  static boolean await(Duration limit, BooleanSupplier condition) {
    long deadline = System.nanoTime() + limit.toNanos();
    for (long pause = 10; !condition.getAsBoolean(); pause *= 2) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      pause = Math.min(pause, LONGEST_PAUSE_MILLIS);
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new ClusterException("Interrupted while waiting for the cluster", e);
      }
    }
    return true;
  }
}
