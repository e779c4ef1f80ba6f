package dev.shardwise.it.differential;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Keeps the cluster's cores busy. */
final class Workers {
  private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors() + 1);

  private Workers() {}

  /** Runs a copy of the work on each thread, until all have ended. */
  static void run(Callable<Void> work) throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Void> done : threads.invokeAll(Collections.nCopies(THREADS, work))) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }
}
