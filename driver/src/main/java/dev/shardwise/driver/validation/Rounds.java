package dev.shardwise.driver.validation;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Shares one piece of work among all who wait for it, as transactions share a commit. Each caller
 * gets the result of a round that began after its call.
 *
 * @param <Q> what is asked
 * @param <R> the result of a round
 */
final class Rounds<Q, R> {
  private record Round<Q, R>(Set<Q> questions, CompletableFuture<R> result) {}

  private final Executor oneAtATime;
  private final Function<Set<Q>, R> work;
  private @Nullable Round<Q, R> next;

  Rounds(Executor oneAtATime, Function<Set<Q>, R> work) {
    this.oneAtATime = oneAtATime;
    this.work = work;
  }

  CompletableFuture<R> ask(Collection<Q> questions) {
    Round<Q, R> round;
    boolean first;
    synchronized (this) {
      first = next == null;
      round = next == null ? new Round<>(new HashSet<>(), new CompletableFuture<>()) : next;
      next = round;
      round.questions().addAll(questions);
    }
    if (first) {
      try {
        oneAtATime.execute(() -> run(round));
      } catch (RejectedExecutionException e) {
        close();
        round.result().completeExceptionally(e);
      }
    }
    return round.result();
  }

  private void run(Round<Q, R> round) {
    close();
    try {
      round.result().complete(work.apply(round.questions()));
    } catch (RuntimeException | Error e) {
      round.result().completeExceptionally(e);
    }
  }

  /** Whoever asks from now on waits for another round. */
  private synchronized void close() {
    next = null;
  }
}
