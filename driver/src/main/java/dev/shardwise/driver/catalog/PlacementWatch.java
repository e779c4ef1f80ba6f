package dev.shardwise.driver.catalog;

import dev.shardwise.driver.config.CatalogLimits;
import dev.shardwise.driver.ledger.Ledger;
import dev.shardwise.driver.ledger.LedgerSql;
import dev.shardwise.driver.ledger.ReplicaLedger;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks one table in steps, each of which lists the new parts and reads a piece of them. Steps run
 * only while parts are unread or a statement has asked, one at a time. Thread-safe.
 */
final class PlacementWatch {
  private static final Logger LOG = LoggerFactory.getLogger(PlacementWatch.class);
  private static final Placement PENDING = new Placement(Placement.Verdict.PENDING, "");
  private static final long SHORTEST_PAUSE = TimeUnit.SECONDS.toNanos(1);
  private static final long RETRY = TimeUnit.SECONDS.toNanos(5);
  private static final long DISUSED = TimeUnit.MINUTES.toNanos(30);

  private static final long QUICK_ROWS = 1_000_000;

  /** A user who cannot choose a replica may not reach the same one twice. */
  private static final int MOST_IDLE_STEPS = 8;

  /** What a watch needs of its catalog. */
  interface Host {
    CatalogLimits limits();

    ServerVersion version();

    ShardQueries shardQueries();

    void run(String cluster, Runnable step);

    void checkStarted();

    void changed();
  }

  /** A survey, and the proof that follows from it. */
  record State(Survey survey, PlacementProof proof, @Nullable String failure) {
    /** Whether the step found every row of every replica in place. */
    boolean confirms() {
      return failure == null && survey.isSettled() && proof.isWhole() && proof.checksEveryReplica();
    }
  }

  private final ProofSubject subject;
  private final Host host;
  private final PartLister lister;
  private final PieceReader reader;

  /** Held during a step, which may outlast the workers that it was started on. */
  private final Object stepping = new Object();

  /** The statements that wait for {@link #again}, and may hold the last connections of a pool. */
  private final AtomicInteger waiting = new AtomicInteger();

  private volatile State state = new State(Survey.NONE, PlacementProof.none(PENDING), null);
  private volatile long usedAt = System.nanoTime();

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
  private long busySince;
  private long restingSince;
  private long pause;
  private long publishedReadAt = System.nanoTime() - RETRY;

  PlacementWatch(ProofSubject subject, Host host) {
    this.subject = subject;
    this.host = host;
    this.lister = new PartLister(subject);
    this.reader = new PieceReader(subject, host.limits());
  }

  ProofSubject subject() {
    return subject;
  }

  boolean hasSeenOnlyVisibleRows() {
    synchronized (stepping) {
      return lister.indexIsClosed();
    }
  }

  boolean isEmpty() {
    return state.proof().placement().verdict() == Placement.Verdict.EMPTY;
  }

  /** Starts nothing. */
  State known() {
    return state;
  }

  /**
   * For a statement. A guard is right however old its ledger is, so this waits only for a first
   * verdict, and for one that is known to be out of date.
   */
  State use(Wait wait) {
    CompletableFuture<State> awaited;
    long askedAt;
    synchronized (this) {
      usedAt = System.nanoTime();
      if (outdated || (!running && usedAt - restingSince >= pause)) {
        boolean waits = outdated && (state.failure() == null || !running);
        outdated = false;
        CompletableFuture<State> asked = ask();
        verdict = waits ? asked : verdict;
      }
      awaited = verdict;
      askedAt = busySince;
    }
    if (awaited != null) {
      wait.on(awaited, askedAt);
    }
    return state;
  }

  /** Begins a check that starts after this call. Its wait gives null if that takes too long. */
  Function<Wait, @Nullable State> again() {
    synchronized (this) {
      usedAt = System.nanoTime();
      if (state.failure() != null && (running || usedAt - restingSince < pause)) {
        // A shard that hangs must not hold up every statement.
        return wait -> null;
      }
      CompletableFuture<State> awaited = ask();
      long askedAt = busySince;
      return wait -> {
        waiting.incrementAndGet();
        try {
          return wait.on(awaited, askedAt);
        } finally {
          waiting.decrementAndGet();
        }
      };
    }
  }

  /** After a write or DDL that may have moved rows. The next statement waits for a step. */
  synchronized void outdate() {
    outdated = true;
  }

  /** The workers have been stopped. What they have read is kept. */
  synchronized void abandonSteps() {
    if (running) {
      generation++;
      outdated = true;
      rest(0);
    }
  }

  private CompletableFuture<State> ask() {
    CompletableFuture<State> asked = next == null ? new CompletableFuture<>() : next;
    next = asked;
    if (!running) {
      running = true;
      busySince = System.nanoTime();
      idleSteps = 0;
      host.checkStarted();
      schedule();
    }
    return asked;
  }

  private void schedule() {
    int own = generation;
    try {
      host.run(subject.engine().cluster(), () -> step(own));
    } catch (RejectedExecutionException closed) {
      abandonSteps();
    }
  }

  private void step(int own) {
    synchronized (stepping) {
      synchronized (this) {
        if (own != generation) {
          return;
        }
        if (next != null) {
          begun.add(next);
          next = null;
        }
      }
      State before = state;
      try {
        advance();
      } catch (SQLException | RuntimeException | Error e) {
        failed(own, e);
      }
      afterStep(own, before);
    }
  }

  private void advance() throws SQLException {
    ShardQueries queries = host.shardQueries();
    ServerVersion version = host.version();
    queries.urgentWhen(() -> waiting.get() > 0);
    Survey survey = lister.list(state.survey(), queries, version);
    if (!survey.isSettled()) {
      survey = survey.with(withPublished(survey, queries));
      // A statement cannot stop waiting while its connection is lent, so only for a short read.
      boolean quick = survey.ledger().unreadRows() <= QUICK_ROWS;
      queries.urgentWhen(() -> quick && waiting.get() > 0);
      survey = survey.with(reader.read(survey, lister.routes(), queries, version));
    }
    set(survey, null);
  }

  /** What others have published is worth a look-up only in place of a larger read. */
  private Ledger withPublished(Survey survey, ShardQueries queries) {
    Ledger own = survey.ledger();
    TableName store = host.limits().published();
    boolean worthIt =
        state.survey().answered().isEmpty() || own.unreadRows() > LedgerSql.MOST_ROWS_OF_A_PART;
    if (store == null || !worthIt || System.nanoTime() - publishedReadAt < RETRY) {
      return own;
    }
    publishedReadAt = System.nanoTime();
    Ledger ledger = own;
    for (ReplicaLedger theirs :
        new Publications(store).read(subject, survey.shards(), queries).replicas()) {
      ReplicaLedger ours = own.byServer().get(theirs.replica().server());
      ledger = ours == null ? ledger : ledger.with(ours.learningFrom(theirs));
    }
    return ledger;
  }

  private synchronized void failed(int own, Throwable cause) {
    if (own == generation) {
      LOG.debug("The check of {} failed", subject.table(), cause);
      set(state.survey(), "the check failed: " + CatalogException.summary(cause));
    }
  }

  private void set(Survey survey, @Nullable String failure) {
    Placement unsettled = failure == null ? PENDING : PlacementCheck.unknown(failure);
    state = new State(survey, survey.proof(subject, unsettled), failure);
    host.changed();
  }

  private synchronized void afterStep(int own, State before) {
    if (own != generation) {
      return;
    }
    boolean found = !state.survey().ledger().equals(before.survey().ledger());
    idleSteps = found ? 0 : idleSteps + 1;
    boolean goesOn =
        state.failure() == null
            && !state.survey().isSettled()
            && idleSteps < MOST_IDLE_STEPS
            && System.nanoTime() - usedAt < DISUSED;
    if (!goesOn) {
      begun.forEach(asked -> asked.complete(state));
      begun.clear();
      if (next == null || state.failure() != null) {
        rest(pauseAfter(found));
        return;
      }
      busySince = System.nanoTime();
    }
    schedule();
  }

  /** A table that rows stream into is checked often, so that its guards have little to read. */
  private long pauseAfter(boolean found) {
    long longest = host.limits().verifyInterval().toNanos();
    long took = System.nanoTime() - busySince;
    if (state.failure() != null) {
      return Math.min(longest, Math.max(RETRY, 10 * took));
    }
    boolean quiet = !found && state.proof().isWhole();
    boolean many = state.survey().arrivals() > LedgerSql.MOST_ROWS_OF_A_PART / 2;
    long wanted = many ? SHORTEST_PAUSE : Math.max(RETRY, 2 * pause);
    return Math.min(wanted, quiet ? longest : Math.min(longest, RETRY));
  }

  private void rest(long nanos) {
    running = false;
    restingSince = System.nanoTime();
    pause = nanos;
    State last =
        new State(
            state.survey(),
            state.proof(),
            Objects.requireNonNullElse(state.failure(), "the check was stopped"));
    Stream.concat(begun.stream(), Stream.ofNullable(next)).forEach(asked -> asked.complete(last));
    begun.clear();
    next = null;
  }
}
