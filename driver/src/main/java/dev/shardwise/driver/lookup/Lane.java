package dev.shardwise.driver.lookup;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;

/** Runs a few tasks at a time on threads that it shares, in the order in which they came. */
final class Lane implements Executor {
  private final Executor threads;
  private final int width;
  private final Deque<Runnable> waiting = new ArrayDeque<>();
  private final Set<FutureTask<?>> running = new HashSet<>();
  private boolean closed;

  Lane(Executor threads, int width) {
    this.threads = threads;
    this.width = width;
  }

  @Override
  public synchronized void execute(Runnable task) {
    if (closed) {
      throw Workers.stopped();
    }
    waiting.add(task);
    startNext();
  }

  /** Drops the tasks that wait, and interrupts the others. */
  synchronized void close() {
    closed = true;
    waiting.clear();
    running.forEach(task -> task.cancel(true));
  }

  /** Each task queues for a thread anew, so that a busy lane cannot keep one from the others. */
  private void startNext() {
    if (running.size() < width && !waiting.isEmpty()) {
      FutureTask<Boolean> task = new FutureTask<>(waiting.remove(), true);
      running.add(task);
      threads.execute(
          () -> {
            task.run();
            ended(task);
          });
    }
  }

  private synchronized void ended(FutureTask<?> task) {
    running.remove(task);
    startNext();
  }
}
