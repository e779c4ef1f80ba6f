package dev.shardwise.testkit;

import dev.shardwise.testkit.backend.Server;
import java.time.Duration;
import java.util.function.BooleanSupplier;

final class Polling {
  private static final Duration START_LIMIT = Duration.ofMinutes(3);
  private static final int LOG_TAIL = 4000;
  private static final long LONGEST_PAUSE_MILLIS = 200;

  private Polling() {}

  /** Waits for a server that has been launched. */
  static void awaitAnswer(String name, Server server) {
    boolean settled = await(START_LIMIT, () -> Http.answers(server.httpUri()) || !server.isAlive());
    if (!settled || !server.isAlive()) {
      String log = server.log();
      throw new ClusterException(
          "%s %s. The end of its log:%n%s"
              .formatted(
                  name,
                  settled ? "ended while it started" : "did not answer in time",
                  log.substring(Math.max(0, log.length() - LOG_TAIL))));
    }
  }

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
