package dev.shardwise.driver.lookup;

import java.util.concurrent.Executor;

/** Where background work runs. */
public interface Lanes {
  /**
   * Runs a task beside a few others of that job and subject, so that a subject which hangs holds up
   * no other.
   *
   * @throws java.util.concurrent.RejectedExecutionException when the catalog is suspended
   */
  void run(Job job, Object subject, Runnable task);

  /** For work that has no subject but the initiator. */
  default Executor of(Job job) {
    return task -> run(job, "", task);
  }
}
