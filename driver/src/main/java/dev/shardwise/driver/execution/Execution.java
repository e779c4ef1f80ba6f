package dev.shardwise.driver.execution;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.driver.planning.Failures;
import dev.shardwise.driver.planning.Planned;
import dev.shardwise.driver.planning.StatementPlanner;
import dev.shardwise.driver.validation.Report;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of a statement. A read starts together with its validation, and the application gets no
 * row and no error until that has passed. Any other statement, and any later plan, is validated
 * first.
 */
public final class Execution<T extends @Nullable Object> {
  private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

  /** A statement that takes this much longer than its validation is validated again. */
  private static final long OUTLASTS_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** A plan that fails so many validations has met DDL or errors without end. */
  private static final int MOST_VALIDATIONS = 5;

  private final StatementPlanner planner;
  private final Call<T> call;
  private final Ticker ticker;

  /** The tables whose rows have failed a validation, and those that plans must now do without. */
  private final Set<TableName> failed = new HashSet<>();

  private final Set<TableName> withdrawn = new HashSet<>();

  private @Nullable Attempt<T> attempt;

  Execution(StatementPlanner planner, Call<T> call, Ticker ticker) {
    this.planner = planner;
    this.call = call;
    this.ticker = ticker;
  }

  /** Returns the reply to that plan, or to one that took its place. */
  public static <T extends @Nullable Object> T run(
      StatementPlanner planner, Call<T> call, Planned planned) throws SQLException {
    return new Execution<>(planner, call, Ticker.systemTicker()).run(planned);
  }

  T run(Planned planned) throws SQLException {
    call.planned(planned);
    checkNotCancelled();
    CompletableFuture<Report> validation = planner.validate(planned);
    boolean beside = validation != null && planner.mayRunUnvalidated(planned) && call.canDiscard();
    Planned first = beside ? planned : validated(planned, validation);
    planner.count(first);
    admit(first);
    SQLException failure = null;
    try {
      return reply(first, validation != null && beside ? sendBeside(first, validation) : first);
    } catch (SQLException | RuntimeException e) {
      Attempt<T> last = attempt;
      if (last != null) {
        failure = last.error();
        last.discard();
      }
      throw e;
    } finally {
      call.ended(first, failure);
    }
  }

  /** Returns a plan that has been validated. The attempt is left only if it answers that plan. */
  private Planned sendBeside(Planned planned, CompletableFuture<Report> validation)
      throws SQLException {
    Attempt<T> sent = new Attempt<>(call, planned);
    attempt = sent;
    CompletableFuture<Long> endedAt =
        validation.thenApply(
            report -> {
              long now = ticker.read();
              if (!report.passed()) {
                planner.inBackground(sent::interruptIfRunning);
              }
              return now;
            });
    sent.send();
    SQLException error = sent.error();
    boolean crowdedOut = error != null && Failures.isCrowdedOut(error);
    if (error != null
        && !sent.wasInterrupted()
        && !crowdedOut
        && !Failures.mayBeFromStalePlan(error)) {
      return planned;
    }
    long now = ticker.read();
    boolean outlasted =
        !validation.isCompletedExceptionally()
            && now - endedAt.getNow(now) > OUTLASTS_NANOS
            && validation.join().passed();
    Planned valid = validated(planned, outlasted ? planner.validate(planned) : validation);
    if (crowdedOut || !sent.answers(valid)) {
      sent.discard();
      attempt = null;
    }
    return valid;
  }

  /** A read that fails by its plan may be sent again under another. */
  private T reply(Planned first, Planned valid) throws SQLException {
    Planned current = valid;
    while (true) {
      admit(current);
      if (attempt == null) {
        attempt = new Attempt<>(call, current);
        attempt.send();
      }
      SQLException error = attempt.error();
      if (error == null) {
        planner.afterLaterPlan(first, current);
        return attempt.reply();
      }
      Planned next = planner.afterError(current, error, call);
      if (next == null || call.isCancelled() || !call.canSendAgain()) {
        throw current.explain(error);
      }
      current = validated(next, planner.validate(next));
      attempt = null;
    }
  }

  /** The plan itself if that validation passes, or else the first later one whose own does. */
  private Planned validated(Planned planned, @Nullable CompletableFuture<Report> begun)
      throws SQLException {
    Planned current = planned;
    CompletableFuture<Report> validation = begun;
    boolean withdrawsAll = false;
    for (int round = 1; validation != null; round++) {
      Report report = planner.await(validation, current, call);
      checkNotCancelled();
      Set<TableName> unfit = report.passed() ? failingTests(report) : report.unfit();
      if (report.passed() && unfit.isEmpty()) {
        break;
      }
      LookupException failure = report.failure();
      if (round == MOST_VALIDATIONS || (failure != null && withdrawsAll)) {
        return planner.unvalidated(
            current,
            failure != null ? failure : new LookupException("Its tables kept changing.", null),
            call);
      }
      withdrawn.addAll(unfit);
      // The first time, new rows may only have been too many for a validation to read.
      report.changed().stream().filter(table -> !failed.add(table)).forEach(withdrawn::add);
      withdrawsAll |=
          report.timedOut() || (round > 1 && failure != null) || round == MOST_VALIDATIONS - 1;
      current =
          planner.replan(
              current, withdrawsAll ? table -> true : Set.copyOf(withdrawn)::contains, call);
      validation = planner.validate(current);
    }
    return current;
  }

  private Set<TableName> failingTests(Report report) {
    return report.tests().stream()
        .filter(test -> !passes(test))
        .map(Report.PartitionTest::table)
        .collect(Collectors.toSet());
  }

  private boolean passes(Report.PartitionTest test) {
    try {
      return "0".equals(call.valueOf(test));
    } catch (SQLException e) {
      // The message may quote a literal.
      LOG.debug(
          "Could not tell the partitions that are read of {}: error {}",
          test.table(),
          ErrorCodes.of(e));
      return false;
    }
  }

  private void admit(Planned planned) throws SQLException {
    call.planned(planned);
    planner.admit(planned);
  }

  /** The vendor can only cancel what it has been sent. */
  private void checkNotCancelled() throws SQLException {
    if (call.isCancelled()) {
      throw new SQLException(
          "The statement was cancelled" + (attempt == null ? " before it was sent." : "."),
          "HY008",
          Failures.QUERY_WAS_CANCELLED);
    }
  }
}
