package dev.shardwise.driver.catalog;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The catalog's threads. They exist only between {@link #start} and {@link #stop}. */
final class Workers {
  private static final AtomicInteger THREADS = new AtomicInteger();

  private record Running(
      ExecutorService loads,
      ExecutorService estimates,
      Map<String, ExecutorService> checks,
      ScheduledExecutorService timer) {}

  private volatile @Nullable Running running;

  /** Threads that start on demand, and end when they have been idle for a minute. */
  static ExecutorService pool(String job, int size) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            size, size, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), named(job));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The tick ends with its executor.
  void start(Runnable tick, Duration period) {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(named("refresh"));
    running = new Running(pool("catalog", 2), pool("estimate", 1), new HashMap<>(), timer);
    timer.scheduleWithFixedDelay(tick, period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Runs a short read that statements wait for. */
  void load(Runnable task) {
    running().loads().execute(task);
  }

  /** Runs a read that statements can do without, so it must hold up no other. */
  void estimate(Runnable task) {
    running().estimates().execute(task);
  }

  /**
   * Runs a read that reaches the shards, and so may be slow. Each cluster has threads of its own,
   * so that a shard which hangs holds up no other cluster.
   */
  synchronized void check(String cluster, Runnable task) {
    running().checks().computeIfAbsent(cluster, name -> pool("verify", 2)).execute(task);
  }

  /** Ends the threads, and starts the farewell on a last one, since it may meet a hung server. */
  synchronized Thread stop(Runnable farewell) {
    Running stopping = running();
    running = null;
    stopping.timer().shutdownNow();
    stopping.loads().shutdownNow();
    stopping.estimates().shutdownNow();
    stopping.checks().values().forEach(ExecutorService::shutdownNow);
    Thread last = named("close").newThread(farewell);
    last.start();
    return last;
  }

  private Running running() {
    Running current = running;
    if (current == null) {
      throw new RejectedExecutionException("every connection has been closed");
    }
    return current;
  }

  private static ThreadFactory named(String job) {
    return task -> {
      String name = "shardwise-" + job + "-" + THREADS.incrementAndGet();
      Thread thread = new Thread(null, task, name, 0, false);
      thread.setDaemon(true);
      return thread;
    };
  }
}
