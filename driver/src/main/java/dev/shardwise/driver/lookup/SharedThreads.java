package dev.shardwise.driver.lookup;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The threads of all catalogs. They start on demand, and end with the last catalog. */
final class SharedThreads {
  private static final AtomicInteger NUMBERS = new AtomicInteger();
  private static final Duration IDLE = Duration.ofSeconds(30);

  private static @Nullable SharedThreads current;
  private static int users;

  private final Map<Job, ExecutorService> pools = new EnumMap<>(Job.class);
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, named("refresh"));

  /** Takes a task only for an idle thread, so that the pool starts a thread only if none is. */
  private static final class IdleFirst extends LinkedTransferQueue<Runnable> {
    private static final long serialVersionUID = 1L;

    @Override
    public boolean offer(Runnable task) {
      return tryTransfer(task);
    }
  }

  private SharedThreads() {
    timer.setRemoveOnCancelPolicy(true);
    for (Job job : Job.values()) {
      IdleFirst queue = new IdleFirst();
      ThreadFactory factory = named(job.name().toLowerCase(Locale.ROOT));
      pools.put(
          job,
          new ThreadPoolExecutor(
              0,
              job.threads,
              IDLE.toSeconds(),
              TimeUnit.SECONDS,
              queue,
              factory,
              (task, full) -> queue.put(task)));
    }
  }

  /** Call {@link #release} once for each call of this. */
  static synchronized SharedThreads acquire() {
    SharedThreads threads = current == null ? new SharedThreads() : current;
    current = threads;
    users++;
    return threads;
  }

  static synchronized void release() {
    if (--users == 0 && current != null) {
      current.timer.shutdownNow();
      current.pools.values().forEach(ExecutorService::shutdownNow);
      current = null;
    }
  }

  Lane lane(Job job) {
    return new Lane(Objects.requireNonNull(pools.get(job)), job.width);
  }

  Future<?> repeat(Runnable tick, Duration period) {
    return timer.scheduleWithFixedDelay(
        tick, period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
  }

  static ThreadFactory named(String job) {
    return task -> {
      String name = "shardwise-" + job + "-" + NUMBERS.incrementAndGet();
      Thread thread = new Thread(null, task, name, 0, false);
      thread.setDaemon(true);
      return thread;
    };
  }
}
