package dev.shardwise.driver.lookup;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** One catalog's share of the threads. It has one only between {@link #start} and {@link #stop}. */
public final class Workers implements Lanes {
  private record Key(Job job, Object subject) {}

  private record Running(SharedThreads threads, Map<Key, Lane> lanes, Future<?> tick) {}

  private @Nullable Running running;

  public synchronized void start(Runnable tick, Duration period) {
    SharedThreads threads = SharedThreads.acquire();
    running = new Running(threads, new HashMap<>(), threads.repeat(tick, period));
  }

  @Override
  public void run(Job job, Object subject, Runnable task) {
    lane(new Key(job, subject)).execute(task);
  }

  /** Ends its tasks, and starts the farewell on a thread of its own: it may meet a hung server. */
  public synchronized Thread stop(Runnable farewell) {
    Running stopping = running();
    running = null;
    stopping.tick().cancel(false);
    stopping.lanes().values().forEach(Lane::close);
    SharedThreads.release();
    Thread last = SharedThreads.named("close").newThread(farewell);
    last.start();
    return last;
  }

  static RejectedExecutionException stopped() {
    return new RejectedExecutionException("every connection has been closed");
  }

  private synchronized Lane lane(Key key) {
    Running current = running();
    return current.lanes().computeIfAbsent(key, unused -> current.threads().lane(key.job()));
  }

  private Running running() {
    if (running == null) {
      throw stopped();
    }
    return running;
  }
}
