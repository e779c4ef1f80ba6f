package dev.shardwise.driver.placement;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.driver.lookup.Wait;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.PlacementProof;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What is known of one table's placement, and when it is checked. A check goes in steps, one at a
 * time, and only while parts are unread or a statement has asked. Thread-safe.
 */
public final class PlacementWatch {
  /** Between two listings. Fewer never decide a plan. */
  static final long MANY_ARRIVALS = 50_000;

  private static final Logger LOG = LoggerFactory.getLogger(PlacementWatch.class);
  private static final long SHORTEST_PAUSE = TimeUnit.SECONDS.toNanos(1);
  private static final long RETRY = TimeUnit.SECONDS.toNanos(5);
  private static final long DISUSED = TimeUnit.MINUTES.toNanos(30);

  /** A check gives up after so many steps in a row that read nothing. */
  private static final int MOST_IDLE_STEPS = 8;

  /** Asks the nodes. */
  interface Steps {
    /**
     * One step.
     *
     * @param countsAnyway whether a table that cannot be validated needs a verdict all the same
     * @param awaited whether a statement that cannot go on without it waits just now
     */
    Survey next(Survey before, boolean countsAnyway, BooleanSupplier awaited) throws SQLException;
  }

  /**
   * What a watch needs of its catalog.
   *
   * @param interval the longest pause between two checks of a table in use
   */
  record Host(
      Ticker ticker,
      Executor executor,
      Duration interval,
      Runnable checkStarted,
      Runnable changed) {}

  /**
   * The latest survey.
   *
   * @param startedAt when its listing was asked for
   * @param failure why a later one could not be made, or null
   */
  public record State(Survey survey, long startedAt, @Nullable String failure) {}

  /** Working out a proof walks every replica's parts, and each new plan asks for one. */
  private record Proven(Survey survey, double maxLag, PlacementProof proof) {}

  private final ProofSubject subject;
  private final Steps steps;
  private final Host host;
  private final AtomicInteger waiting = new AtomicInteger();

  private volatile State state;
  private volatile boolean countsAnyway;
  private volatile @Nullable Proven proven;

  /** Ends when a step that has not yet begun leaves nothing unread. */
  private @Nullable CompletableFuture<State> next;

  /** The same for steps that have begun. */
  private final List<CompletableFuture<State>> begun = new ArrayList<>();

  /** What statements wait for; done unless the state is known to be out of date. */
  private @Nullable CompletableFuture<State> verdict;

  private boolean running;
  private boolean outdated = true;
  private int generation;
  private int idleSteps;
  private long usedAt;
  private long busySince;
  private long restingSince;
  private long pause;

  PlacementWatch(ProofSubject subject, Steps steps, Host host) {
    this.subject = subject;
    this.steps = steps;
    this.host = host;
    this.state = new State(Survey.NONE, now(), null);
  }

  public ProofSubject subject() {
    return subject;
  }

  State known() {
    return state;
  }

  /** For a plan that will be validated, so that the age of the answer does not matter. */
  public PlacementProof proof(Wait wait, double maxLag) {
    State used = use(wait);
    Proven last = proven;
    if (last == null || last.maxLag() != maxLag || !last.survey().equals(used.survey())) {
      last = new Proven(used.survey(), maxLag, used.survey().proof(subject, maxLag));
      proven = last;
    }
    PlacementProof proof = last.proof();
    return used.failure() == null
        ? proof
        : PlacementProof.none(despite(used.failure(), proof.placement()));
  }

  /** For a plan that will not be. The verdict is at most two intervals old. */
  public Placement placement(Wait wait) {
    synchronized (this) {
      boolean lacksCount =
          !countsAnyway && !state.survey().listed() && state.survey().counted() == null;
      outdated |= lacksCount || (!running && state.failure() == null && isTooOld(state));
      countsAnyway = true;
    }
    long askedAt = now();
    State used = use(wait);
    return used.startedAt() - askedAt < 0 && isTooOld(used) && used.failure() == null
        ? Placements.PENDING
        : verdictOf(used);
  }

  /** Starts no check. */
  public Placement knownPlacement() {
    State known = state;
    return isTooOld(known) ? Placements.PENDING : verdictOf(known);
  }

  /** The result of a check that starts after this call; null if the wait ends first. */
  public @Nullable State checkNow(Wait wait) {
    CompletableFuture<State> asked;
    synchronized (this) {
      usedAt = now();
      outdated = false;
      asked = ask();
    }
    return wait.on(asked);
  }

  /** Takes what a validation found. If it left parts unread, the next plan waits for a check. */
  synchronized void validated(Survey survey, long startedAt) {
    boolean wasSettled = state.survey().isSettled();
    accept(survey, startedAt);
    if (!running) {
      restingSince = now();
      pause = pause();
      outdated |= !state.survey().isSettled();
    } else if (wasSettled && !state.survey().isSettled()) {
      verdict = ask();
    }
  }

  /** Plans do without the table until a check has passed, which the next one starts. */
  synchronized void validationFailed(Throwable cause) {
    fail(cause);
    pause = 0;
  }

  /** After a write or DDL that may have moved rows. The next statement waits for a step. */
  synchronized void outdate() {
    outdated = true;
  }

  boolean isEmpty() {
    return verdictOf(state).verdict() == Placement.Verdict.EMPTY;
  }

  /** The workers have been stopped. What they have read is kept. */
  synchronized void abandonSteps() {
    if (running) {
      generation++;
      outdated = true;
      rest(0);
    }
  }

  static String describe(Throwable failure) {
    return "the check failed: " + LookupException.summary(failure);
  }

  /** Waits only for a first verdict, and for one that is known to be out of date. */
  private State use(Wait wait) {
    CompletableFuture<State> awaited;
    long askedAt;
    synchronized (this) {
      usedAt = now();
      if (outdated || (!running && usedAt - restingSince >= pause)) {
        // A shard that hangs must not hold up every statement.
        boolean waits = outdated && (state.failure() == null || !running);
        outdated = false;
        CompletableFuture<State> asked = ask();
        verdict = waits ? asked : verdict;
      }
      awaited = verdict;
      askedAt = busySince;
    }
    if (awaited != null && !awaited.isDone()) {
      waiting.incrementAndGet();
      try {
        wait.on(awaited, askedAt);
      } finally {
        waiting.decrementAndGet();
      }
    }
    return state;
  }

  private Placement verdictOf(State known) {
    Placement placement = known.survey().verdict(subject);
    return known.failure() == null ? placement : despite(known.failure(), placement);
  }

  private static Placement despite(String failure, Placement earlier) {
    return earlier.verdict() == Placement.Verdict.MISPLACED ? earlier : Placements.unknown(failure);
  }

  private boolean isTooOld(State known) {
    return now() - known.startedAt() >= 2 * host.interval().toNanos();
  }

  private CompletableFuture<State> ask() {
    CompletableFuture<State> asked = next == null ? new CompletableFuture<>() : next;
    next = asked;
    if (!running) {
      running = true;
      busySince = now();
      idleSteps = 0;
      host.checkStarted().run();
      schedule();
    }
    return asked;
  }

  private void schedule() {
    int own = generation;
    try {
      host.executor().execute(() -> step(own));
    } catch (RejectedExecutionException closed) {
      abandonSteps();
    }
  }

  private void step(int own) {
    synchronized (this) {
      if (own != generation) {
        return;
      }
      if (next != null) {
        begun.add(next);
        next = null;
      }
    }
    long startedAt = now();
    Survey before = state.survey();
    try {
      Survey survey = steps.next(before, countsAnyway, () -> waiting.get() > 0);
      synchronized (this) {
        accept(survey, startedAt);
        // A table that rows stream into is never settled for long, so this step's own listing
        // counts.
        afterStep(own, survey.isSettled(), !survey.ledger().equals(before.ledger()));
      }
    } catch (SQLException | RuntimeException | Error e) {
      synchronized (this) {
        if (own == generation) {
          fail(e);
          afterStep(own, true, false);
        }
      }
    }
  }

  /** Checks and validations overlap. The later listing counts, with what either has read. */
  private void accept(Survey survey, long startedAt) {
    State before = state;
    boolean later = startedAt - before.startedAt() >= 0;
    Survey newer = later ? survey : before.survey();
    Survey older = later ? before.survey() : survey;
    state =
        new State(
            newer.with(newer.ledger().learningFrom(older.ledger())),
            later ? startedAt : before.startedAt(),
            null);
    if (before.failure() != null || !state.survey().equals(before.survey()) || isTooOld(before)) {
      host.changed().run();
    }
  }

  private void fail(Throwable cause) {
    LOG.debug("The check of {} failed", subject.table(), cause);
    state = new State(state.survey(), state.startedAt(), describe(cause));
    host.changed().run();
  }

  private void afterStep(int own, boolean settled, boolean found) {
    if (own != generation) {
      return;
    }
    idleSteps = found ? 0 : idleSteps + 1;
    if (settled || idleSteps >= MOST_IDLE_STEPS || now() - usedAt >= DISUSED) {
      begun.forEach(asked -> asked.complete(state));
      begun.clear();
      if (next == null || state.failure() != null) {
        rest(pause());
        return;
      }
      busySince = now();
    }
    schedule();
  }

  /** Validations keep up with a table that plans colocate. Any other is checked until they can. */
  private long pause() {
    long longest = host.interval().toNanos();
    Survey survey = state.survey();
    if (state.failure() != null) {
      return Math.min(longest, Math.max(RETRY, 10 * (now() - busySince)));
    }
    if (survey.arrivals() >= MANY_ARRIVALS) {
      return Math.min(longest, SHORTEST_PAUSE);
    }
    Placement.Verdict last = survey.verdict(subject).verdict();
    boolean lasts =
        survey.lag() == 0
            && (survey.listed()
                ? last == Placement.Verdict.VERIFIED
                : survey.counted() != null && last != Placement.Verdict.EMPTY);
    return lasts ? longest : Math.min(longest, RETRY);
  }

  private void rest(long nanos) {
    running = false;
    restingSince = now();
    pause = nanos;
    State last =
        new State(
            state.survey(),
            state.startedAt(),
            Objects.requireNonNullElse(state.failure(), "the check was stopped"));
    Stream.concat(begun.stream(), Stream.ofNullable(next)).forEach(asked -> asked.complete(last));
    begun.clear();
    next = null;
  }

  private long now() {
    return host.ticker().read();
  }

  /**
   * Whether its parts come from anywhere but {@code system.parts}, which serves all tables in one
   * query.
   */
  public boolean isSlowToValidate() {
    Survey survey = known().survey();
    return !survey.listed()
        || survey.ledger().replicas().stream()
            .anyMatch(one -> !one.stamps().equals(PartSource.SYSTEM_PARTS.id()));
  }
}
